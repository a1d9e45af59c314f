extends Node3D
## A streak that runs along a shot. The hit itself has already happened.

@export_range(10, 1000, 1, "suffix:m/s") var speed := 240.0
@export_range(0.1, 20, 0.1, "suffix:m") var length := 6.0

var _distance := 0.0
var _head := 0.0

@onready var _streak: Node3D = $Streak


func _process(delta: float) -> void:
	var tail := maxf(_head - length, 0.0)
	var head := minf(_head, _distance)
	if head - tail < 0.01:
		queue_free()
		return
	# Wider with distance, so that it stays about a pixel across.
	var width := 1.0 + tail * 0.12
	_streak.position.z = -(head + tail) / 2.0
	_streak.scale = Vector3(width, width, head - tail)
	_streak.show()
	_head += speed * delta


func fly(from: Vector3, to: Vector3) -> void:
	_distance = from.distance_to(to)
	_head = length * randf_range(0.7, 1.3)
	if _distance > 0.01:
		var steep := absf(from.direction_to(to).y) > 0.9
		look_at_from_position(from, to, Vector3.RIGHT if steep else Vector3.UP)
