extends Node3D

var points := 0

@onready var score: Label = $Score
@onready var door: FlankMover = $Door


func _on_target_died(damage: FlankDamage) -> void:
	points += 150 if damage.zone == FlankHitbox.ZONE_HEAD else 100
	score.text = "%d points" % points
	door.open()
