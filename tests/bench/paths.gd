@abstract
extends "res://tests/bench/bench.gd"
## N random paths on 500 x 500 m of hills and houses. Every tenth ends in a house that is shut.

const Parts := preload("res://tests/bench/parts.gd")
const SIDE := 501
const HOUSES := 12
const ROOM := 7.0
const DOORWAY := 1.6

var scenery := Node3D.new()

var _heights := Parts.hills(SIDE, 18.0)
var _open: Array[Transform3D] = []
var _shut: Array[Transform3D] = []
var _ends := PackedVector3Array()
var _start := 0
var _results := {}


func _draw_load() -> void:
	level = null
	tick = 0
	ticks = 1
	Parts.terrain(scenery, SIDE, _heights)
	for i in HOUSES * HOUSES:
		var plot := Vector2(i % HOUSES, floori(float(i) / HOUSES)) + Vector2(0.5, 0.5)
		var middle := plot * (SIDE - 1) / HOUSES - Vector2.ONE * (SIDE - 1) / 2.0
		var at := Transform3D(Basis(Vector3.UP, rng.randf() * TAU), _ground(middle))
		_build_house(at, i % 10 == 0)
		(_shut if i % 10 == 0 else _open).append(at)
	for i in n:
		_ends.append(_room_of(_open))
		_ends.append(_room_of(_shut if i % 10 == 0 else _open))


func _populate() -> void:
	_start = Time.get_ticks_usec()
	is_ready = false
	add_child(scenery)
	_prepare()


func _step() -> void:
	_results.ready_ms = (Time.get_ticks_usec() - _start) / 1000.0
	var total := 0
	var worst := 0
	var metres := 0.0
	var arrivals := 0
	var arriving := 0
	for i in n:
		var start := Time.get_ticks_usec()
		var corners := _find(_ends[2 * i], _ends[2 * i + 1])
		var spent := Time.get_ticks_usec() - start
		total += spent
		worst = maxi(worst, spent)
		if not corners.is_empty() and _is_beside(corners[-1], _ends[2 * i + 1]):
			arrivals += 1
			arriving += spent
			var last := _ends[2 * i]
			for corner in corners:
				metres += Vector2(corner.x - last.x, corner.z - last.z).length()
				last = corner
	_results.merge({"path_us": float(total) / n, "worst_us": worst, "arrivals": arrivals})
	_results.arrival_us = float(arriving) / maxi(arrivals, 1)
	_results.mean_metres = snappedf(metres / maxi(arrivals, 1), 0.1)


func _counts() -> Dictionary:
	return _results


## Makes this side's navigation, and then sets `is_ready`.
@abstract func _prepare() -> void

## The corners of a path to a place, or to the nearest that can be reached.
@abstract func _find(from: Vector3, to: Vector3) -> PackedVector3Array


## Godot's polygons cut through hills, so height does not count.
func _is_beside(a: Vector3, b: Vector3) -> bool:
	return Vector2(a.x - b.x, a.z - b.z).length() < 2.0


func _ground(at: Vector2) -> Vector3:
	var corner := Vector2i((at + Vector2.ONE * (SIDE - 1) / 2.0).round())
	return Vector3(at.x, _heights[corner.y * SIDE + corner.x], at.y)


func _room_of(houses: Array[Transform3D]) -> Vector3:
	var room := Vector3(rng.randi_range(-1, 1), 0, rng.randi_range(-1, 1)) * ROOM
	var place := houses[rng.randi() % houses.size()] * room
	return _ground(Vector2(place.x, place.z))


## Nine rooms, with doorways between most of them.
func _build_house(at: Transform3D, is_shut: bool) -> void:
	for i in 24:
		var line := i % 4
		var room := floori(i / 4.0) % 3
		var is_outer := line == 0 or line == 3
		var has_doorway := (room == 1 and not is_shut) if is_outer else (i < 12 or room == 1)
		var wall := at.rotated_local(Vector3.UP, 0.0 if i < 12 else PI / 2.0)
		wall = wall.translated_local(Vector3((room - 1) * ROOM, 0, (line - 1.5) * ROOM))
		if not has_doorway:
			Parts.box(scenery, Vector3(ROOM, 24, 0.3), wall)
			continue
		var length := (ROOM - DOORWAY) / 2.0
		for side: float in [-1.0, 1.0]:
			var aside := Vector3.RIGHT * side * (ROOM - length) / 2.0
			Parts.box(scenery, Vector3(length, 24, 0.3), wall.translated_local(aside))
