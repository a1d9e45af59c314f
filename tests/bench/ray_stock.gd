extends "res://tests/bench/bench.gd"
## The cost of one `intersect_ray` of N metres at eye height, from batches of 1000 distinct rays.

const BATCH := 1000

var _starts := PackedVector3Array()
var _ends := PackedVector3Array()
var _query: PhysicsRayQueryParameters3D
var _hits := 0


func _draw_load() -> void:
	for i in BATCH:
		_starts.append(level.free_point(rng) + Vector3(0, 1.6, 0))
		_ends.append(_starts[i] + Vector3.FORWARD.rotated(Vector3.UP, rng.randf() * TAU) * n)


func _load_vectors() -> Dictionary[String, PackedVector3Array]:
	return {"starts": _starts, "ends": _ends}


func _populate() -> void:
	_query = PhysicsRayQueryParameters3D.new()


func _step() -> void:
	var space := get_viewport().find_world_3d().direct_space_state
	_hits = 0
	var start := Time.get_ticks_usec()
	for i in BATCH:
		_query.from = _starts[i]
		_query.to = _ends[i]
		if not space.intersect_ray(_query).is_empty():
			_hits += 1
	record("ray_ns", (Time.get_ticks_usec() - start) * 1000.0 / BATCH)


func _counts() -> Dictionary:
	return {"hits_of_1000": _hits}
