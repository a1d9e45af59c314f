extends FlankActor
## A steel plate that rings and swings. Its one FlankHitbox replaces the human hitboxes.

signal struck

const Speaker := preload("res://addons/flank/sounds/speaker.gd")

var _swing: Tween

@onready var _hinge: Node3D = $Hinge


func _on_damaged(_damage: FlankDamage) -> void:
	set_attribute(&"health", max_health)
	Speaker.play($Ring)
	if _swing != null:
		_swing.kill()
	_swing = create_tween().set_ease(Tween.EASE_OUT)
	_swing.tween_property(_hinge, ^"rotation:x", 0.6, 0.07)
	_swing.tween_property(_hinge, ^"rotation:x", 0.0, 1.6).set_trans(Tween.TRANS_ELASTIC)
	struck.emit()
