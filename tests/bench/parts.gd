extends RefCounted
## Pieces of the large levels that the cases `paths`, `load` and `hitches` build.


static func body(parent: Node, shape: Shape3D, at: Transform3D) -> StaticBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	var made := StaticBody3D.new()
	made.transform = at
	made.add_child(collider)
	parent.add_child(made)
	return made


static func box(parent: Node, size: Vector3, at: Transform3D) -> StaticBody3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return body(parent, shape, at)


## Hills with a steep side here and there, in rows of `side` heights 1 m apart.
static func hills(side: int, relief: float) -> PackedFloat32Array:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.008
	noise.fractal_octaves = 3
	var heights := PackedFloat32Array()
	heights.resize(side * side)
	for z in side:
		for x in side:
			heights[z * side + x] = noise.get_noise_2d(x, z) * relief
	return heights


static func terrain(parent: Node, side: int, heights: PackedFloat32Array) -> HeightMapShape3D:
	var map := HeightMapShape3D.new()
	map.map_width = side
	map.map_depth = side
	map.map_data = heights
	body(parent, map, Transform3D.IDENTITY)
	return map


## A flat map of about `count` cells, each a box of 2 m.
static func grid(parent: Node, count: int) -> GridMap:
	var shape := BoxShape3D.new()
	shape.size = Vector3.ONE * 2.0
	var map := GridMap.new()
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
	var side := ceili(sqrt(count))
	for i in count:
		map.set_cell_item(Vector3i(i % side, -1, floori(float(i) / side)), 0)
	parent.add_child(map)
	return map


## A seeded place in a square that has `area` square metres for each of `count` things.
static func scattered(rng: RandomNumberGenerator, count: int, area: float) -> Transform3D:
	var half := sqrt(count * area) / 2.0
	var place := Vector3(rng.randf_range(-half, half), 0, rng.randf_range(-half, half))
	return Transform3D(Basis(Vector3.UP, rng.randf() * TAU), place)
