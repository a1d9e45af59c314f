extends "res://tests/bench/paths.gd"
## `FlankWorld.plan_path`, once the level is ready.

var _world := FlankWorld.new()


func _prepare() -> void:
	_world.level_ready.connect(func() -> void: is_ready = true)
	add_child(_world)
	# A level is prepared for those who will walk in it.
	add_child(FlankSpawnPoint.new())


func _find(from: Vector3, to: Vector3) -> PackedVector3Array:
	return _world.plan_path(from, to).corners
