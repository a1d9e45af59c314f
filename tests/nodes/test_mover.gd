extends "level_case.gd"


func _platform(mode: int, parent: Node = self) -> FlankMover:
	var mover := FlankMover.new()
	mover.mode = mode
	mover.travel_seconds = 1.0
	parent.add_child(mover)
	block(Vector3(0, 0.1, 0), Vector3(6, 0.2, 6), mover)
	return mover


func test_a_lift_carries_a_rider_and_says_when_it_arrives():
	var lift := _platform(FlankMover.MODE_MANUAL)
	var arrivals := record(lift.arrived)
	var rider := soldier(Vector3(0, 0.2, 0))
	world.step(10)
	lift.open()
	world.step(30)
	near(rider.position.y - lift.position.y, 0.2, 0.002)
	near(lift.progress, 0.5, 0.001)
	world.step(60)
	equal([lift.position.y, arrivals.size(), arrivals[0].is_far_end], [3.0, 1, true])
	lift.close()
	world.step(60)
	near(rider.position.y, 0.2, 0.002)


func test_a_turntable_turns_riders_with_and_without_motors():
	var table := _platform(FlankMover.MODE_SPIN)
	table.turn_degrees = 90
	var rider := soldier(Vector3(2, 0.2, 0))
	var dummy := target(Vector3(-2, 0.2, 0), table)
	world.step(60)
	near(rider.position, Vector3(0, 0.2, -2), 0.06)
	near(rider.look_angles.x, 90.0, 1.6)
	near(dummy.simulated_position, Vector3(0, 0.2, 2), 0.001)
	near(dummy.global_position, dummy.simulated_position, 0.001)


func test_movers_nest_and_travel_in_their_parent_s_space():
	var holder := Node3D.new()
	holder.rotation_degrees.y = 90
	add_child(holder)
	var outer := _platform(FlankMover.MODE_PING_PONG, holder)
	outer.travel = Vector3(10, 0, 0)
	var inner := _platform(FlankMover.MODE_PING_PONG, outer)
	world.step(90)
	near(inner.global_position, Vector3(0, 3, -10), 0.001)
	check(blocks(Vector3(0, 3.1, -10)))


func test_a_script_that_moves_a_mover_shifts_its_path():
	var lift := _platform(FlankMover.MODE_MANUAL)
	lift.open()
	world.step(30)
	lift.position.x += 20
	world.step(60)
	near(lift.position, Vector3(20, 3, 0), 0.001)
	check(blocks(Vector3(20, 3.1, 0)))


func test_a_reparented_mover_keeps_its_path_and_its_progress():
	var door := _platform(FlankMover.MODE_MANUAL)
	door.open()
	world.step(60)
	door.reparent(ground)
	world.step()
	equal([door.progress, door.global_position.y], [1.0, 3.0])
	door.close()
	world.step(60)
	equal(door.global_position.y, 0.0)


func test_an_animatable_body_rides_in_godot_s_physics_too():
	var lift := FlankMover.new()
	lift.travel_seconds = 0.5
	add_child(lift)
	var body := solid(AnimatableBody3D.new(), box(Vector3.ONE), Vector3.UP, lift)
	world.auto_step = true
	await frames(50)
	var state := PhysicsServer3D.body_get_direct_state(body.get_rid())
	near(state.transform.origin, Vector3(0, 4, 0), 0.001)
	check(blocks(Vector3(0, 4, 0)))
