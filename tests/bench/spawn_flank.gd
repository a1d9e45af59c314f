extends "res://tests/bench/bench.gd"
## Adds N guard prefabs in one frame, and runs until the third physics frame after it.

const GUARD := "res://addons/flank/prefabs/guard.tscn"

var _places := PackedVector3Array()
var _scene: PackedScene
var _start := 0
var _results := {}


func _size_of_one_level() -> float:
	return 1000.0


func _draw_load() -> void:
	# By then the level is prepared.
	tick = -120
	ticks = 1
	for i in n:
		_places.append(level.free_point(rng))


func _populate() -> void:
	add_child(FlankWorld.new())
	_scene = load(GUARD)


func _step() -> void:
	if tick == -3:
		_start = Time.get_ticks_usec()
		for place in _places:
			var guard: Node3D = _scene.instantiate()
			guard.position = place
			add_child(guard)
		_results.adding_ms = (Time.get_ticks_usec() - _start) / 1000.0
	elif tick == 0:
		_results.spawn_ms = (Time.get_ticks_usec() - _start) / 1000.0
		_results.nodes = get_tree().get_node_count()


func _counts() -> Dictionary:
	return _results
