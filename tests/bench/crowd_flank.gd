extends "res://tests/bench/crowd.gd"
## A `FlankCrowd` that strolls over the whole level, and fills its MultiMesh each frame.

var _crowd := FlankCrowd.new()


func _populate() -> void:
	is_ready = false
	var world := FlankWorld.new()
	world.level_ready.connect(func() -> void: is_ready = true)
	add_child(world)
	var stroll := FlankAppointment.new()
	stroll.task = FlankAppointment.TASK_WALK
	stroll.radius = 142.0 * level.scale
	stroll.seconds = 3600.0
	var day := FlankSchedule.new()
	day.add_child(stroll)
	add_child(day)
	add_child(FlankExit.new())
	_crowd.count = n
	_crowd.walk_speed = SPEED
	_crowd.person_radius = RADIUS
	_crowd.schedules = [day.get_path()]
	add_child(_crowd)


func _positions() -> PackedVector3Array:
	return _crowd.get_positions()
