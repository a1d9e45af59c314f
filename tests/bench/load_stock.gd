extends "res://tests/bench/bench.gd"
## Makes a level's nodes, adds them, and runs until a ray has hit them in the third physics frame.
##
## The variants are `terrain` of N heights a side, N `props` that share a mesh of 2,000 triangles, N
## `bodies` with a box each, and a `grid` of N cells.

const Parts := preload("res://tests/bench/parts.gd")
const ABOVE := Vector3(1, 100, 1)
const BELOW := Vector3(1, -100, 1)

var _heights := PackedFloat32Array()
var _faces := PackedVector3Array()
var _start := 0
var _results := {}


func _draw_load() -> void:
	level = null
	# The engine's own first frames are no part of it.
	tick = -10
	ticks = 1
	if variant == "terrain":
		_heights = Parts.hills(n, 40.0)
	elif variant == "props":
		var ball := SphereMesh.new()
		ball.radial_segments = 40
		ball.rings = 24
		_faces = ball.get_faces()


func _populate() -> void:
	pass


func _physics_process(delta: float) -> void:
	if tick < 0 or _is_ready():
		super(delta)


func _step() -> void:
	if tick == -3:
		_start = Time.get_ticks_usec()
		add_child(_make_level())
	elif tick == 0:
		_results.is_hit = _is_hit()
		_results.load_ms = (Time.get_ticks_usec() - _start) / 1000.0


func _counts() -> Dictionary:
	return _results


func _is_ready() -> bool:
	return true


func _is_hit() -> bool:
	var ray := PhysicsRayQueryParameters3D.create(ABOVE, BELOW)
	return not get_viewport().find_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func _make_level() -> Node3D:
	var root := Node3D.new()
	var middle := Transform3D(Basis.IDENTITY, Vector3(1, 0, 1))
	match variant:
		"terrain":
			Parts.terrain(root, n, _heights)
		"grid":
			Parts.grid(root, n)
		"props":
			var mesh := ConcavePolygonShape3D.new()
			mesh.set_faces(_faces)
			for i in n:
				Parts.body(root, mesh, Parts.scattered(rng, n, 20.0) if i > 0 else middle)
		"bodies":
			for i in n:
				var size := Vector3.ONE * rng.randf_range(0.5, 2.0)
				Parts.box(root, size, Parts.scattered(rng, n, 20.0) if i > 0 else middle)
	return root
