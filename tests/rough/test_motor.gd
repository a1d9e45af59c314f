extends "res://tests/nodes/level_case.gd"
## The motor beside a CharacterBody3D, on the generated levels that `cargo xtask test rough` writes.

const LEVELS := "res://build/rough/levels.json"
const WALKERS := 150
const SPEED := 4.6
## Stuck is to get less far than this in a second, where the other gets further than that.
const STUCK := 0.05
const FREE := 1.0

var rng := RandomNumberGenerator.new()


func test_the_motor_is_never_stuck_where_a_character_body_is_not():
	ground.free()
	var levels: Array = JSON.parse_string(FileAccess.get_file_as_string(LEVELS))
	var stops := 0
	var pockets := 0
	for number in levels.size():
		var level := Node3D.new()
		add_child(level)
		for part in levels[number]:
			build(level, part)
		rng.seed = number
		for rate in [10, 30, 60, 128]:
			var held := await walk_until_held(rate)
			stops += held.size()
			for stop in await passed_by_a_character_body(held):
				pockets += 1
				var text := "level %d at %d Hz: stuck at %s, heading %s" % ([number, rate] + stop)
				check(gets_round(stop, 1.0) or gets_round(stop, -1.0), text)
		level.free()
	# Walls must have stopped many, or nothing was compared.
	check(stops > 20 * levels.size(), str(stops))
	check(pockets * 100 < stops, "%d of %d" % [pockets, stops])
	print("A CharacterBody3D went on from %d of %d stops" % [pockets, stops])


## Between two facets that are too steep, a CharacterBody3D sometimes scrambles up, and the motor
## never does. It must get past such a pocket with a step aside.
func gets_round(stop: Array, side: float) -> bool:
	var motor := FlankMotor.new()
	motor.collision_layer = 0
	var walker := actor_with([motor], stop[0])
	walker.moves_in_world_space = true
	var way := Vector2(stop[1].x, stop[1].z)
	var furthest := 0.0
	for leg in [way.rotated(side * 1.8), way, way.rotated(side), way, way, way]:
		walker.move_input = leg
		world.step(roundi(world.tick_rate * 0.4))
		furthest = maxf(furthest, (walker.simulated_position - stop[0]).dot(stop[1]))
	walker.free()
	return furthest > FREE


func build(level: Node, part: Dictionary):
	var n := vectors(part.transform)
	var data: Dictionary = part.shape
	var shape: Shape3D
	var inner := Transform3D(n[0], n[1], n[2], Vector3.ZERO)
	if data.has("faces"):
		shape = ConcavePolygonShape3D.new()
		shape.set_faces(inner * vectors(data.faces))
		shape.backface_collision = true
	elif data.has("heights"):
		shape = HeightMapShape3D.new()
		shape.map_width = data.width
		shape.map_depth = data.width
		shape.map_data = data.heights
	elif data.has("points"):
		shape = ConvexPolygonShape3D.new()
		shape.points = inner * vectors(data.points)
	elif data.has("Box"):
		shape = box(vectors(data.Box)[0] * inner.basis.get_scale())
	else:
		shape = CapsuleShape3D.new() if data.has("Capsule") else CylinderShape3D.new()
		shape.radius = data.values()[0].radius * n[0].length()
		shape.height = data.values()[0].height * n[0].length()
	var body := solid(StaticBody3D.new(), shape, n[3], level)
	if not data.has("faces") and not data.has("points"):
		body.basis = inner.basis.orthonormalized()


func vectors(numbers: Array) -> PackedVector3Array:
	return PackedFloat32Array(numbers).to_byte_array().to_vector3_array()


## Walks from random places in straight lines. Returns the place and the heading of each walker who
## is held.
func walk_until_held(rate: int) -> Array:
	world.tick_rate = rate
	await frames(1)
	var walkers := []
	for i in WALKERS:
		var motor := FlankMotor.new()
		motor.blocks_actors = false
		motor.collision_layer = 0
		var at := Vector3(rng.randf_range(-23, 23), 3.2, rng.randf_range(-23, 23))
		var walker := actor_with([motor], at)
		motor.gait = [FlankMotor.GAIT_WALK, FlankMotor.GAIT_RUN][i % 2]
		walker.moves_in_world_space = true
		walkers.append(walker)
	world.step(rate)
	var held := []
	for leg in 4:
		for walker in walkers:
			walker.move_input = Vector2.from_angle(rng.randf() * TAU)
		world.step(rate * 3)
		var before := walkers.map(func(walker): return walker.simulated_position)
		world.step(rate)
		for i in WALKERS:
			var way: Vector2 = walkers[i].move_input
			if walkers[i].simulated_position.distance_to(before[i]) < STUCK:
				held.append([before[i], Vector3(way.x, 0, way.y)])
	for walker in walkers:
		walker.free()
	return held


## The stops from which a CharacterBody3D of the same size gets on, when it pushes the same way.
func passed_by_a_character_body(stops: Array) -> Array:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.35
	capsule.height = 1.8
	var bodies := []
	for stop in stops:
		var body := solid(CharacterBody3D.new(), capsule, stop[0] + Vector3.UP * 0.902)
		body.collision_layer = 0
		body.floor_max_angle = deg_to_rad(46.0)
		bodies.append(body)
	for tick in 60:
		await get_tree().physics_frame
		for i in stops.size():
			var fall: float = 0.0 if bodies[i].is_on_floor() else bodies[i].velocity.y - 20.0 / 60.0
			bodies[i].velocity = stops[i][1] * SPEED + Vector3.UP * fall
			bodies[i].move_and_slide()
	var passed := []
	for i in stops.size():
		if (bodies[i].position - stops[i][0]).dot(stops[i][1]) > FREE:
			passed.append(stops[i])
		bodies[i].free()
	return passed
