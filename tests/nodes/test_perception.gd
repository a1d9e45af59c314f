extends "stealth_case.gd"


func test_a_plain_character_sees_another_and_says_why():
	var body := plain_body(Vector3.ZERO)
	var senses := watcher(Vector3.ZERO, body)
	var thief := actor_with([], Vector3.ZERO, plain_body(Vector3(0, 0, 5)))
	var changes := record(senses.awareness_changed)
	run(2.0)
	equal([senses.can_see(thief), senses.suspicion], [false, 0.0])

	body.rotate_y(PI)
	run(3.5)
	equal(changes.map(func(change): return change.awareness), [1, 2, 3])
	equal([senses.target, senses.last_known_position], [thief, Vector3(0, 0, 5)])
	var cause := senses.get_causes()[0]
	equal([cause.sense, cause.source], [FlankPerception.SENSE_SIGHT, thief])
	near(cause.amount, 1.0, 0.001)


func test_a_plain_character_hears_the_steps_of_another_by_its_gait_and_floor():
	var senses := watcher(Vector3.ZERO, plain_body(Vector3.ZERO))
	var body := plain_body(Vector3(0, 0, 7))
	var thief := actor_with([], Vector3.ZERO, body)
	for case in [
		[FlankMotor.GAIT_WALK, &"concrete", false],
		[FlankMotor.GAIT_RUN, &"carpet", false],
		[FlankMotor.GAIT_RUN, &"metal", true],
	]:
		thief.gait = case[0]
		ground.set_meta(&"flank_surface", case[1])
		world.refresh_colliders(ground)
		for tick in 120:
			body.position.x = sin(tick / 20.0) * 1.5
			world.step(1)
		equal(senses.suspicion > 0.0, case[2], str(case))
	equal(senses.get_causes().map(func(cause): return cause.label), ["footstep"])


func test_a_noise_and_a_scripts_stimulus_are_noticed():
	var senses := watcher()
	world.make_noise(Vector3(3, 0, 3), 10.0)
	run(0.1)
	equal([senses.awareness, senses.last_known_position], [1, Vector3(3, 0, 3)])
	senses.calm_down()
	senses.add_stimulus(FlankPerception.SENSE_TOUCH, Vector3.ONE, 0.7, null, &"tripwire")
	run(0.1)
	equal([senses.awareness, senses.get_causes()[0].label], [2, "tripwire"])
	expect_error("strength")
	senses.add_stimulus(FlankPerception.SENSE_TOUCH, Vector3.ONE, NAN, null)


func test_walls_of_every_make_block_sight():
	var senses := watcher()
	var thief := actor_with([], Vector3(0, 0, -8))
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box(Vector3(6, 6, 1)), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i.ZERO, 0)
	var carved := CSGBox3D.new()
	carved.size = Vector3(6, 6, 1)
	carved.use_collision = true
	for wall in [grid, carved]:
		with(wall, {position = Vector3(0, 0, -4)})
		await frames(2)
		run(0.1)
		check(not senses.can_see(thief), wall.get_class())
		wall.free()
		run(0.1)
		check(senses.can_see(thief))


func test_a_shot_lamp_leaves_the_dark_and_is_mended():
	var senses := watcher()
	var light := lamp(Vector3(0, 3, -6))
	var thief := spy(Vector3(0, 0, -6))
	var broken := record(light.broken)
	run(0.1)
	equal([thief.brightness, senses.can_see(thief.get_parent())], [2, true])
	shoot(soldier(Vector3(20, 0, -6)), Vector3(0, 3, -6))
	equal([broken.size(), light.is_on, light.get_parent().visible], [1, false, false])
	equal([thief.brightness, senses.can_see(thief.get_parent())], [0, false])
	light.is_on = true
	check(light.get_parent().visible and senses.can_see(thief.get_parent()))


func test_the_ground_cone_ends_at_a_wall_and_takes_the_colour_of_awareness():
	var senses := watcher()
	with(Camera3D.new(), {current = true, position = Vector3(0, 2, 3)})
	var cone := with(FlankSightCone.new(), {}, senses.get_parent())
	block(Vector3(0, 2, -5.5), Vector3(40, 4, 1))
	run(0.1)
	await frames(2)
	var mesh: Mesh = cone.get_child(0, true).mesh
	near(mesh.get_aabb().position.z, -5.0, 0.05)
	var tint := func(): return mesh.surface_get_arrays(0)[Mesh.ARRAY_COLOR][0]
	check(tint.call().g > tint.call().r)
	actor_with([], Vector3(0, 0, -3))
	run(3.0)
	await frames(2)
	check(tint.call().r > tint.call().g * 2.0)


func test_the_heat_map_leaves_out_what_is_lit_or_watched():
	guard(Vector3(8, 0, 0), {route = route([Vector3(8, 0, 0), Vector3(8, 0, -6)])})
	lamp(Vector3(-6, 2, 0))
	var map := with(FlankHeatMap.new(), {size = Vector2(24, 24)})
	map.is_painted = true
	var is_safe := func(at):
		return Array(map.get_safe_spots()).any(func(spot): return spot.distance_to(at) < 0.4)
	var places := [Vector3(0, 0, 9), Vector3(-6, 0, 0), Vector3(8, 0, -3)]
	equal(places.map(is_safe), [true, false, false])


func test_a_light_that_is_hidden_in_any_way_lights_nothing():
	var room := Node3D.new()
	var source := OmniLight3D.new()
	var lamp := FlankLight.new()
	source.position.y = 1.0
	source.add_child(lamp)
	room.add_child(source)
	add_child(room)
	world.auto_step = true
	# They take their turns to be looked at.
	for i in 20:
		var other := FlankLight.new()
		other.position.x = 100.0
		add_child(other)
	var is_lit := func(): return world.get_light_at(Vector3.ZERO) > 0.65
	for hidden in [room, source]:
		for is_visible in [true, false, true]:
			hidden.visible = is_visible
			await frames(1)
			equal([is_lit.call(), lamp.is_on], [is_visible, true])
	lamp.is_on = false
	await frames(25)
	lamp.is_on = true
	equal([is_lit.call(), source.visible], [true, true])
	source.hide()
	lamp.is_on = false
	lamp.is_on = true
	await frames(1)
	equal([is_lit.call(), source.visible], [false, false])
	source.show()
	lamp.is_on = false
	remove_child(room)
	add_child(room)
	await frames(2)
	equal(is_lit.call(), source.visible)
