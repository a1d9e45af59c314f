extends "res://tests/bench/bench.gd"
## N players circle their homes, and 100 shots a tick are traced, each at its own past time.
##
## A shot is clipped by the level, players are culled by a sphere, and six boxes of each that is
## left are blended between two ticks and tested in script.

const HISTORY := 18
const SHOTS := 100
const REACH := 100.0
const BOUND := 1.1
const CENTRE := Vector3(0, 0.9, 0)
## The head, the trunk, the arms and the legs.
const OFFSETS: Array[Vector3] = [
	Vector3(0, 1.65, 0),
	Vector3(0, 1.2, 0),
	Vector3(-0.35, 1.2, 0),
	Vector3(0.35, 1.2, 0),
	Vector3(-0.13, 0.45, 0),
	Vector3(0.13, 0.45, 0),
]
const BOXES: Array[Vector3] = [
	Vector3(0.25, 0.3, 0.25),
	Vector3(0.5, 0.6, 0.3),
	Vector3(0.15, 0.6, 0.15),
	Vector3(0.15, 0.6, 0.15),
	Vector3(0.2, 0.9, 0.2),
	Vector3(0.2, 0.9, 0.2),
]
const PARTS := 6

var _homes := PackedVector3Array()
## For each shot of each tick: its shooter, its victim and its delay in ticks; and its aiming error.
var _shots := PackedVector3Array()
var _errors := PackedVector3Array()
var _boxes: Array[AABB] = []
var _past_poses: Array[Array] = []
var _past_centres: Array[PackedVector3Array] = []
var _query: PhysicsRayQueryParameters3D
var _space: PhysicsDirectSpaceState3D
var _hits := 0


func _size_of_one_level() -> float:
	return 100.0


func _draw_load() -> void:
	for i in n:
		_homes.append(level.free_point(rng))
	for shot in SHOTS * TICKS:
		var shooter := shot % SHOTS % n
		_shots.append(Vector3(shooter, _near(shooter), rng.randf_range(0.01, HISTORY - 1.01)))
		_errors.append(Vector3(rng.randfn(0, 0.2), rng.randfn(0.2, 0.3), rng.randfn(0, 0.2)))


func _load_vectors() -> Dictionary[String, PackedVector3Array]:
	return {"starts": _homes, "shots": _shots, "errors": _errors}


func _populate() -> void:
	_query = PhysicsRayQueryParameters3D.new()
	_past_poses.resize(HISTORY)
	_past_centres.resize(HISTORY)
	for size in BOXES:
		_boxes.append(AABB(size * -0.5, size))


func _step() -> void:
	_space = get_viewport().find_world_3d().direct_space_state
	_pose_players()
	if tick < 0:
		return
	var origins := PackedVector3Array()
	var aims := PackedVector3Array()
	for shot in range(tick * SHOTS, (tick + 1) * SHOTS):
		var seen := _centres(tick - _shots[shot].z)[int(_shots[shot].y)] + _errors[shot]
		origins.append(_centres(tick)[int(_shots[shot].x)] + Vector3(0, 0.7, 0))
		aims.append(origins[-1].direction_to(seen))
	var start := Time.get_ticks_usec()
	for i in SHOTS:
		var shot := _shots[tick * SHOTS + i]
		_hits += int(_trace(int(shot.x), origins[i], aims[i], tick - shot.z))
	record_ms("shots100_ms", start)


func _counts() -> Dictionary:
	return {"shots": SHOTS * TICKS, "hits": _hits}


## The nearest of a dozen other players.
func _near(shooter: int) -> int:
	var best := -1
	var home := _homes[shooter]
	for attempt in 12:
		var other := (shooter + rng.randi_range(1, maxi(n - 1, 1))) % n
		if best < 0 or _homes[other].distance_to(home) < _homes[best].distance_to(home):
			best = other
	return best


func _centres(time: float) -> PackedVector3Array:
	return _past_centres[posmod(roundi(time), HISTORY)]


func _pose_players() -> void:
	var poses: Array[Transform3D] = []
	var centres := PackedVector3Array()
	for i in n:
		var turn := Basis(Vector3.UP, tick * DT * 2.0 + i)
		var root := Transform3D(turn, _homes[i] + turn.x * 2.0)
		centres.append(root.origin + CENTRE)
		for part in PARTS:
			var swing := 0.0 if part < 2 else 0.5 * sin(tick * 0.2 + part * PI)
			poses.append(root * Transform3D(Basis(Vector3.RIGHT, swing), OFFSETS[part]))
	_past_poses[posmod(tick, HISTORY)] = poses
	_past_centres[posmod(tick, HISTORY)] = centres


func _trace(shooter: int, origin: Vector3, aim: Vector3, time: float) -> bool:
	var end := origin + aim * REACH
	_query.from = origin
	_query.to = end
	var wall := _space.intersect_ray(_query)
	if not wall.is_empty():
		end = wall.position
	var middle := (origin + end) * 0.5
	var near := (origin.distance_to(middle) + BOUND) ** 2.0
	var older: Array[Transform3D] = _past_poses[posmod(floori(time), HISTORY)]
	var newer: Array[Transform3D] = _past_poses[posmod(floori(time) + 1, HISTORY)]
	var blend := time - floorf(time)
	var has_hit := false
	var player := -1
	for centre in _past_centres[posmod(roundi(time), HISTORY)]:
		player += 1
		if centre.distance_squared_to(middle) < near:
			if (centre - origin).cross(aim).length_squared() < BOUND * BOUND and player != shooter:
				for part in PARTS:
					var id := player * PARTS + part
					var box := older[id].interpolate_with(newer[id], blend)
					var point: Variant = _boxes[part].intersects_segment(origin * box, end * box)
					if point != null:
						end = box * (point as Vector3)
						has_hit = true
	return has_hit
