@abstract
extends "res://tests/bench/bench.gd"
## Base of the RTS cases: squads on the grid, each with a place to start from and one to go to.

const Grid := preload("res://tests/bench/grid.gd")

var grid: Grid
var starts := PackedVector2Array()
var goals := PackedVector2Array()


func workload() -> Dictionary:
	return super().merged({"solid": Array(grid.solid)})


func _load_vectors() -> Dictionary[String, PackedVector3Array]:
	return {"starts": _on_open_ground(starts), "ends": _on_open_ground(goals)}


func _on_open_ground(middles: PackedVector2Array) -> PackedVector3Array:
	var places := PackedVector3Array()
	for middle in middles:
		var at := grid.formation(middle, 1)[0]
		places.append(Vector3(at.x, 0, at.y))
	return places
