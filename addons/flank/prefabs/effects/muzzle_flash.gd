extends Node3D
## A flame and a light that last a few hundredths of a second, and at least one frame.

@export_range(0.01, 0.2, 0.005, "suffix:s") var seconds := 0.035

var _left := 0.0

@onready var _flame: Node3D = $Flame


func _process(delta: float) -> void:
	visible = _left > 0.0
	set_process(visible)
	_left -= delta


func flash(size: float) -> void:
	_left = seconds
	set_process(true)
	_flame.rotation.z = randf() * TAU
	_flame.scale = Vector3.ONE * maxf(size, 0.001) * randf_range(0.8, 1.2)
