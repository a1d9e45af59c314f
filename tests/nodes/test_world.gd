extends "level_case.gd"


func _exit_tree():
	Engine.time_scale = 1.0
	get_tree().paused = false


func test_ticks_follow_scaled_time_at_any_rate():
	world.auto_step = true
	await frames(2)
	for setting in [[60, 1.0], [30, 1.0], [128, 1.0], [60, 0.25], [60, 2.0]]:
		world.tick_rate = setting[0]
		Engine.time_scale = setting[1]
		await frames(2)
		var before := world.tick
		await frames(60)
		near(world.tick - before, setting[0] * setting[1], 1.0, str(setting))


func test_a_pause_stops_the_ticks():
	world.auto_step = true
	await frames(3)
	get_tree().paused = true
	var before := world.tick
	await frames(5)
	equal(world.tick, before)
	check(before > 0)


func test_the_level_is_ready_once_and_before_the_first_tick():
	var ticks := []
	world.level_ready.connect(func(): ticks.append(world.tick))
	world.auto_step = true
	await frames(5)
	equal(ticks, [0])


func test_a_world_is_made_when_none_is_placed_and_a_placed_one_wins():
	world.free()
	var actor := soldier(Vector3(0, 1, 0))
	await frames(40)
	var made := actor.world
	check(made.is_inside_tree() and made.tick > 30)
	near(actor.position.y, 0.0, 0.01)
	actor.apply_damage(10)
	var placed := FlankWorld.new()
	add_child(placed)
	await frames(2)
	equal([actor.world, actor.health, is_instance_valid(made)], [placed, 90.0, false])


func test_a_made_world_goes_with_its_scene():
	world.free()
	var scene := Node3D.new()
	add_child(scene)
	var actor := target(Vector3.ZERO, scene)
	await frames(3)
	var made := actor.world
	scene.free()
	await frames(3)
	check(not is_instance_valid(made))


func test_a_second_world_is_told_that_it_does_not_count():
	expect_warning("already runs this World3D")
	add_child(FlankWorld.new())
	await frames(3)
	equal(world.tick, 0)


func test_motion_is_smooth_between_ticks():
	world.tick_rate = 20
	world.auto_step = true
	var actor := soldier()
	actor.move_input = Vector2(0, -1)
	await frames(30)
	await get_tree().physics_frame
	for i in 12:
		var before := actor.view_transform.origin
		await get_tree().physics_frame
		near(before.z - actor.view_transform.origin.z, 4.6 / 60, 0.002)
		near(actor.position.z, actor.view_transform.origin.z, 0.0001)


func test_the_view_turns_at_once_between_ticks():
	var actor := soldier()
	actor.add_look(Vector2(90, 0))
	near(-actor.view_transform.basis.z, Vector3.LEFT, 0.0001)


func test_teams_are_hostile_until_told_otherwise():
	check(world.is_hostile(0, 1) and not world.is_hostile(1, 1))
	world.set_hostile(1, 0, false)
	world.friendly_fire = false
	var shooter := soldier()
	var ally := target(Vector3(0, 0, -5))
	shoot(shooter, Vector3(0, 1.2, -5))
	equal(ally.health, 100.0)
	ally.team = 2
	shoot(shooter, Vector3(0, 1.2, -5))
	equal(ally.health, 65.0)


func test_a_noise_is_signalled():
	var noises := record(world.noise_made)
	world.make_noise(Vector3(1, 2, 3), 7.0)
	equal([noises[0].position, noises[0].radius, noises[0].source], [Vector3(1, 2, 3), 7.0, null])


func test_debug_drawing_and_monitors_show_the_game():
	soldier()
	world.debug_draw = true
	world.auto_step = true
	await frames(3)
	var lines: MeshInstance3D = world.get_child(0, true)
	near(lines.get_aabb().size.y, 1.8, 0.05)
	equal(Performance.get_custom_monitor("Flank/actors"), 1)
	check(Performance.get_custom_monitor("Flank/simulate_ms") > 0)
	world.debug_draw = false
	await frames(2)
	check(not is_instance_valid(lines))


func test_a_made_world_pauses_with_its_members_and_is_replaced_when_its_scene_leaves():
	world.free()
	process_mode = PROCESS_MODE_ALWAYS
	var actor := soldier(Vector3(0, 50, 0))
	actor.process_mode = PROCESS_MODE_PAUSABLE
	await frames(3)
	var made := actor.world
	made.random_seed = 5
	await frames(1)
	made.get_parent().remove_child(made)
	await frames(3)
	equal([is_instance_valid(made), actor.world.random_seed], [false, 5])
	get_tree().paused = true
	var before := actor.world.tick
	await frames(3)
	check(before >= 6 and actor.world.tick == before)
