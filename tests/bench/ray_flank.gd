extends "res://tests/bench/ray_stock.gd"
## The same lines from a script: a call for each in `script`, and one for all in `batch`.

var _world := FlankWorld.new()


func _populate() -> void:
	add_child(_world)


func _step() -> void:
	_hits = 0
	var start := Time.get_ticks_usec()
	if variant == "batch":
		_hits = _world.are_lines_clear(_starts, _ends).count(0)
	else:
		for i in BATCH:
			if not _world.is_line_clear(_starts[i], _ends[i]):
				_hits += 1
	record("ray_ns", (Time.get_ticks_usec() - start) * 1000.0 / BATCH)
