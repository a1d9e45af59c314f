extends "level_case.gd"


func test_a_shot_pushes_a_rigid_body_along_its_path():
	var crate: RigidBody3D = solid(RigidBody3D.new(), box(Vector3.ONE), Vector3(0, 1.65, -5))
	crate.gravity_scale = 0
	crate.mass = 2
	await frames(2)
	shoot(soldier(), crate.position)
	await frames(1)
	near(crate.linear_velocity, Vector3(0, 0, -2), 0.05)


func test_a_prop_breaks_vanishes_and_comes_back_with_a_load():
	var door := block(Vector3(0, 1, -3), Vector3(2, 4, 0.2))
	var prop := FlankProp.new()
	prop.max_health = 60
	door.add_child(prop)
	var shooter := soldier()
	var signals := [record(prop.damaged), record(prop.broken), record(shooter.weapon.hit_confirmed)]
	shoot(shooter, Vector3(0, 1.5, -3))
	var saved := world.save_state()
	var before := world.state_hash()
	equal([prop.health, signals[0][0].source], [25, shooter])
	shoot(shooter, Vector3(0, 1.5, -3))
	equal(signals.map(func(list): return list.size()), [2, 1, 2])
	equal([prop.is_broken(), door.visible, blocks(door.position)], [true, false, false])
	world.load_state(saved)
	equal([prop.health, door.visible, blocks(door.position)], [25, true, true])
	equal(world.state_hash(), before)
	prop.apply_damage(99)
	prop.repair()
	door.reparent(ground)
	equal([prop.health, door.collision_layer, blocks(Vector3(0, 1, -3))], [60, 1, true])


func test_a_prop_without_a_body_says_so():
	expect_warning("it does nothing here")
	var prop := FlankProp.new()
	add_child(prop)
	world.step()
	equal(prop.health, 100)


func test_a_broken_body_shows_again_when_it_no_longer_hides_or_loses_its_prop():
	for undo in [func(prop): prop.hides_when_broken = false, func(prop): prop.free()]:
		var door := block(Vector3(0, 1, -3), Vector3.ONE)
		var prop := FlankProp.new()
		prop.health = 0
		door.add_child(prop)
		world.step()
		equal([door.visible, blocks(door.position)], [false, false])
		undo.call(prop)
		world.step()
		equal([door.visible, blocks(door.position)], [true, true])
		door.free()
