extends RefCounted
## A 200 x 200 m floor with 600 seeded boxes, 1 to 6 m wide and 1 to 4 m high. A larger one has as
## many boxes to the square metre.
##
## As a mesh it is one shape of 27,200 triangles: the same boxes, on rolling ground.

const Parts := preload("res://tests/bench/parts.gd")
const LAYER := 1
const CELL := 2.0
## How far below zero the rolling ground dips, in metres.
const DIP := 0.4
## The side of the squares in which boxes are looked up. It is more than a box and its margin.
const SQUARE := 16.0

var boxes: Array[AABB] = []
## Its side, as a multiple of the usual one, and half of that side in metres.
var scale: float
var half: float

var _is_mesh: bool
var _squares: Dictionary[Vector2i, Array] = {}


## `area` is a multiple of the usual one.
func _init(is_mesh: bool, area: float) -> void:
	_is_mesh = is_mesh
	scale = sqrt(area)
	half = roundf(100.0 * scale)
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	for i in roundi(600 * area):
		var size := Vector3(rng.randf_range(1, 6), rng.randf_range(1, 4), rng.randf_range(1, 6))
		var x := rng.randf_range(-half, half - size.x)
		var z := rng.randf_range(-half, half - size.z)
		boxes.append(AABB(Vector3(x, 0, z), size))
		for around in 9:
			var square := (
				_square_of(boxes[i].get_center()) + Vector2i(around % 3, floori(around / 3.0))
			)
			_squares.get_or_add(square - Vector2i.ONE, []).append(boxes[i])


func add_colliders(parent: Node) -> void:
	if _is_mesh:
		var mesh := ConcavePolygonShape3D.new()
		mesh.set_faces(_faces())
		Parts.body(parent, mesh, Transform3D.IDENTITY)
		return
	for box in _boxes_and_floor():
		Parts.box(parent, box.size, Transform3D(Basis.IDENTITY, box.get_center()))


## `boxes` has a centre and a size each. `faces` has nine numbers a triangle, wound clockwise.
func describe() -> Dictionary:
	if _is_mesh:
		return {"faces": _faces().to_byte_array().to_float32_array()}
	var rows := []
	for box in _boxes_and_floor():
		var centre := box.get_center()
		rows.append([centre.x, centre.y, centre.z, box.size.x, box.size.y, box.size.z])
	return {"boxes": rows}


## A point at height zero that is clear of every box, within `radius` of `centre`.
func free_point(rng: RandomNumberGenerator, radius := INF, centre := Vector3.ZERO) -> Vector3:
	radius = minf(radius, 142.0 * scale)
	var point := Vector3.INF
	while not is_free(point):
		point = Vector3.FORWARD.rotated(Vector3.UP, rng.randf() * TAU) * radius * sqrt(rng.randf())
		point += centre
	return point


func is_free(point: Vector3, margin := 0.6) -> bool:
	if maxf(absf(point.x), absf(point.z)) > half - 1.0:
		return false
	point.y = 0.5
	return not boxes_near(point).any(
		func(box: AABB) -> bool: return box.grow(margin).has_point(point)
	)


## Those within 10 m, and some more.
func boxes_near(point: Vector3) -> Array:
	return _squares.get(_square_of(point), [])


static func _square_of(point: Vector3) -> Vector2i:
	return Vector2i((Vector2(point.x, point.z) / SQUARE).floor())


func _boxes_and_floor() -> Array[AABB]:
	var all := boxes.duplicate()
	all.append(AABB(Vector3(-half, -1, -half), Vector3(2 * half, 1, 2 * half)))
	return all


func _faces() -> PackedVector3Array:
	var faces := PackedVector3Array()
	var cube := BoxMesh.new().get_faces()
	for box in boxes:
		var sunk := box.expand(box.position + Vector3.DOWN * DIP)
		faces.append_array(Transform3D(Basis.from_scale(sunk.size), sunk.get_center()) * cube)
	for x: float in range(-half, half, CELL):
		for z: float in range(-half, half, CELL):
			var near := _ground(x, z)
			var far := _ground(x + CELL, z + CELL)
			faces.append_array([near, _ground(x + CELL, z), far, near, far, _ground(x, z + CELL)])
	return faces


static func _ground(x: float, z: float) -> Vector3:
	return Vector3(x, DIP * 0.5 * (sin(x * 0.4) * cos(z * 0.3) - 1.0), z)
