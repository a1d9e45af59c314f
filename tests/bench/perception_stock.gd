extends "res://tests/bench/bench.gd"
## N turning guards watch targets who circle among cover, four on the usual level. The variant is
## the percentage of guards who have one in range. Each pair gets a test of range, one of angle, and
## three rays.

const RANGE := 12.0
const ORBIT := 2.0
const EYE := Vector3(0, 1.6, 0)
const HEIGHTS: PackedFloat32Array = [1.7, 1.1, 0.4]

var _anchors := PackedVector3Array()
var _feet := PackedVector3Array()
var _eyes := PackedVector3Array()
var _facings := PackedVector3Array()
var _suspicion := PackedFloat32Array()
var _query := PhysicsRayQueryParameters3D.new()
var _sightings := 0
var _rays := 0


func _size_of_one_level() -> float:
	return 2000.0


func _draw_load() -> void:
	var count := roundi(4.0 * level.scale * level.scale)
	var side := ceili(sqrt(count))
	for i in count:
		var share := (Vector3(i % side, 0, floori(float(i) / side)) + Vector3(0.5, 0, 0.5)) / side
		var middle := (share * 2.0 - Vector3(1, 0, 1)) * level.half
		var anchor := middle
		while not level.is_free(anchor, ORBIT) or _boxes_near(anchor) < 6:
			anchor = level.free_point(rng, 25.0, middle)
		_anchors.append(anchor)
	var near := roundi(n * (variant.to_float() if variant else 25.0) / 100.0)
	while _feet.size() < n:
		var place := level.free_point(rng)
		if _feet.size() < near:
			place = level.free_point(rng, RANGE - ORBIT - 0.2, _anchors[_feet.size() % count])
		elif Array(_anchors).any(_is_in_range.bind(place)):
			continue
		_feet.append(place)
		_eyes.append(place + EYE)
		_facings.append(Vector3.FORWARD.rotated(Vector3.UP, rng.randf() * TAU))


func _load_vectors() -> Dictionary[String, PackedVector3Array]:
	return {"starts": _feet, "wishes": _facings, "ends": _anchors}


func _populate() -> void:
	_suspicion.resize(n * _anchors.size())


func _step() -> void:
	var targets := PackedVector3Array()
	for t in _anchors.size():
		targets.append(_anchors[t] + Vector3(ORBIT, 0, 0).rotated(Vector3.UP, tick * DT + t))
	for g in n:
		_facings[g] = _facings[g].rotated(Vector3.UP, -0.7 * DT)
	if tick == 0:
		_sightings = 0
		_rays = 0
	var space := get_viewport().find_world_3d().direct_space_state
	var start := Time.get_ticks_usec()
	var slot := -1
	for target in targets:
		var chest := target + Vector3.UP * HEIGHTS[1]
		var first := slot + 1
		for eye in _eyes:
			slot += 1
			if (
				eye.distance_squared_to(chest) <= RANGE * RANGE
				and _facings[slot - first].dot(eye.direction_to(chest)) >= 0.5
			):
				var seen := 0
				_query.from = eye
				for height in HEIGHTS:
					_query.to = target + Vector3(0, height, 0)
					seen += int(space.intersect_ray(_query).is_empty())
				_rays += 3
				if seen > 0:
					var rate := seen / 3.0 * (2.0 - eye.distance_to(chest) / RANGE)
					_suspicion[slot] = minf(_suspicion[slot] + rate * DT, 1.0)
					_sightings += 1
					continue
			if _suspicion[slot] > 0.0:
				_suspicion[slot] = maxf(_suspicion[slot] - 0.3 * DT, 0.0)
	record_ms("pass_ms", start)


func _counts() -> Dictionary:
	return {
		"rays_per_pass": snappedf(float(_rays) / ticks, 0.1),
		"sightings_per_pass": snappedf(float(_sightings) / ticks, 0.1),
	}


func _is_in_range(anchor: Vector3, place: Vector3) -> bool:
	return anchor.distance_to(place) < RANGE + ORBIT


func _boxes_near(point: Vector3) -> int:
	return (
		level
		. boxes_near(point)
		. filter(func(box: AABB) -> bool: return box.grow(6.0).has_point(point))
		. size()
	)
