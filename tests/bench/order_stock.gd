extends "res://tests/bench/armies.gd"
## One move order for N units over 150 cells, in a new direction each tick, with one shared path.

var _found := 0
var _cells := 0.0


func _draw_load() -> void:
	tick = -3
	ticks = 100
	grid = Grid.new(level)
	for order in ticks:
		var half := Vector2.from_angle(rng.randf() * TAU) * 75.0
		starts.append(Vector2.ONE * grid.size / 2.0 - half)
		goals.append(starts[-1] + half * 2.0)


func _populate() -> void:
	pass


func _step() -> void:
	var units := grid.formation(starts[tick], n)
	var start := Time.get_ticks_usec()
	var paths := grid.order_shared(units, goals[tick])
	record_ms("order_ms", start)
	if tick < 0:
		return
	for path in paths:
		_found += int(not path.is_empty())
		for k in range(1, path.size()):
			_cells += path[k - 1].distance_to(path[k])


func _counts() -> Dictionary:
	return {
		"paths_asked": n * ticks,
		"paths_found": _found,
		"mean_path_cells": snappedf(_cells / _found, 0.1)
	}
