extends RefCounted
## A 200 x 200 m floor with 600 seeded boxes, 1 to 6 m wide and 1 to 4 m high.
##
## As a mesh it is one shape of 27,200 triangles: the same boxes, on rolling ground.

const Parts := preload("res://tests/bench/parts.gd")
const HALF := 100.0
const LAYER := 1
const CELL := 2.0
## How far below zero the rolling ground dips, in metres.
const DIP := 0.4

var boxes: Array[AABB] = []

var _is_mesh: bool


func _init(is_mesh: bool) -> void:
	_is_mesh = is_mesh
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	for i in 600:
		var size := Vector3(rng.randf_range(1, 6), rng.randf_range(1, 4), rng.randf_range(1, 6))
		var x := rng.randf_range(-HALF, HALF - size.x)
		var z := rng.randf_range(-HALF, HALF - size.z)
		boxes.append(AABB(Vector3(x, 0, z), size))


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
func free_point(rng: RandomNumberGenerator, radius := 142.0, centre := Vector3.ZERO) -> Vector3:
	var point := Vector3.INF
	while not is_free(point):
		point = Vector3.FORWARD.rotated(Vector3.UP, rng.randf() * TAU) * radius * sqrt(rng.randf())
		point += centre
	return point


func is_free(point: Vector3, margin := 0.6) -> bool:
	if maxf(absf(point.x), absf(point.z)) > HALF - 1.0:
		return false
	point.y = 0.5
	return not boxes.any(func(box: AABB) -> bool: return box.grow(margin).has_point(point))


func _boxes_and_floor() -> Array[AABB]:
	var all := boxes.duplicate()
	all.append(AABB(Vector3(-HALF, -1, -HALF), Vector3(2 * HALF, 1, 2 * HALF)))
	return all


func _faces() -> PackedVector3Array:
	var faces := PackedVector3Array()
	var cube := BoxMesh.new().get_faces()
	for box in boxes:
		var sunk := box.expand(box.position + Vector3.DOWN * DIP)
		faces.append_array(Transform3D(Basis.from_scale(sunk.size), sunk.get_center()) * cube)
	for x: float in range(-HALF, HALF, CELL):
		for z: float in range(-HALF, HALF, CELL):
			var near := _ground(x, z)
			var far := _ground(x + CELL, z + CELL)
			faces.append_array([near, _ground(x + CELL, z), far, near, far, _ground(x, z + CELL)])
	return faces


static func _ground(x: float, z: float) -> Vector3:
	return Vector3(x, DIP * 0.5 * (sin(x * 0.4) * cos(z * 0.3) - 1.0), z)
