extends "level_case.gd"

const DUMMY := preload("res://addons/flank/prefabs/target_dummy.tscn")


func _start_a_fight() -> FlankActor:
	var lift := FlankMover.new()
	add_child(lift)
	block(Vector3(10, 0, 0), Vector3(2, 0.2, 2), lift)
	target(Vector3(10, 0.1, 0), lift)
	add_child(FlankCoverAnchor.new())
	target(Vector3(0, 0, -20)).max_health = 5000
	var shooter := soldier()
	shooter.move_input = Vector2(0.3, -1)
	shooter.weapon.pull_trigger()
	world.step(20)
	return shooter


func test_loading_and_stepping_repeats_the_hash_and_moves_the_nodes():
	var shooter := _start_a_fight()
	var saved := world.save_state()
	var then := [world.state_hash(), world.tick, shooter.position, shooter.weapon.ammo]
	world.step(50)
	var later := world.state_hash()
	check(later != then[0])
	shooter.team = 7
	world.random_seed = 9
	equal(world.load_state(saved), OK)
	equal([world.state_hash(), world.tick, shooter.position, shooter.weapon.ammo], then)
	equal([shooter.team, world.random_seed], [0, 0])
	world.step(50)
	equal(world.state_hash(), later)


func test_the_same_scene_built_again_has_the_same_hash_and_takes_the_save():
	_start_a_fight()
	var first := world.state_hash()
	world.step(30)
	var saved := world.save_state()
	var later := world.state_hash()
	for child in get_children():
		child.free()
	_enter_tree()
	_start_a_fight()
	equal(world.state_hash(), first)
	equal(world.load_state(saved), OK)
	equal(world.state_hash(), later)


func test_looking_changes_no_state():
	var shooter := _start_a_fight()
	var before := world.state_hash()
	shooter.get_node("Cover").find_best(Vector3(0, 1, -9))
	shooter.get_node("Cover").can_enter()
	shooter.get_debug_lines()
	blocks(Vector3.ZERO)
	await frames(3)
	equal(world.state_hash(), before)


func test_loading_frees_and_makes_spawned_actors():
	world.spawnable_scenes = {&"dummy": DUMMY}
	var first := world.spawn(&"dummy", Transform3D(Basis(Vector3.UP, 1.0), Vector3(3, 0, 0)))
	first.apply_damage(40)
	world.step()
	var saved := world.save_state()
	var then := world.state_hash()
	first.free()
	var second := world.spawn(&"dummy", Transform3D.IDENTITY)
	equal(world.load_state(saved), OK)
	equal(world.state_hash(), then)
	await frames(1)
	check(not is_instance_valid(second))
	var actors := find_children("*", "FlankActor", false, false)
	equal([actors.size(), actors[0].health], [1, 60.0])
	near(actors[0].position, Vector3(3, 0, 0), 0.0001)
	near(actors[0].rotation.y, 1.0, 0.001)


func test_a_placed_actor_comes_back_where_it_hung_if_its_scene_is_registered():
	expect_warning('the saved actor "Plain" is left out')
	world.spawnable_scenes = {&"dummy": DUMMY}
	var squad := Node3D.new()
	squad.name = "Squad"
	add_child(squad)
	var guard := DUMMY.instantiate()
	guard.name = "Guard"
	squad.add_child(guard)
	target(Vector3.ONE).name = "Plain"
	guard.apply_damage(25)
	var saved := world.save_state()
	guard.free()
	get_node("Plain").free()
	equal(world.load_state(saved), OK)
	equal(get_node("Squad/Guard").health, 75.0)


func test_a_key_override_outlives_a_new_name():
	var actor := FlankActor.new()
	actor.key_override = "boss"
	add_child(actor)
	actor.apply_damage(50)
	var saved := world.save_state()
	actor.free()
	actor = FlankActor.new()
	actor.name = "Other"
	actor.key_override = "boss"
	add_child(actor)
	world.load_state(saved)
	equal(actor.health, 50.0)


func test_a_damaged_buffer_is_refused_and_the_game_goes_on():
	var shooter := _start_a_fight()
	var saved := world.save_state()
	var flipped := saved.duplicate()
	flipped[saved.size() >> 1] ^= 1
	var newer := saved.duplicate()
	newer[8] = 200
	world.step(5)
	var before := world.state_hash()
	var cases := [
		[flipped, ERR_FILE_CORRUPT, "checksum"],
		[saved.slice(0, 40), ERR_FILE_CORRUPT, "40 bytes long"],
		[newer, ERR_FILE_UNRECOGNIZED, "format version 200"],
		[PackedByteArray(), ERR_FILE_UNRECOGNIZED, "not a Flank save"],
	]
	for case in cases:
		expect_error(case[2])
		equal(world.load_state(case[0]), case[1])
		equal(world.state_hash(), before)
	var ammo := shooter.weapon.ammo
	world.step(20)
	check(shooter.weapon.ammo < ammo)


func test_the_level_is_written_to_a_file():
	expect_error("cannot write")
	var path := "user://test_level.flank"
	equal(world.save_level(path), OK)
	equal(FileAccess.get_file_as_bytes(path).slice(0, 8).get_string_from_ascii(), "FLNKLEVL")
	DirAccess.remove_absolute(path)
	equal(world.save_level("user://no/such/folder/level.flank"), ERR_FILE_CANT_WRITE)


func test_a_reparented_actor_keeps_its_key_and_hears_of_the_load():
	var actor := soldier()
	var loads := record(actor.state_loaded)
	var saved := world.save_state()
	actor.reparent(ground)
	actor.apply_damage(10)
	world.load_state(saved)
	equal([actor.health, actor.is_queued_for_deletion(), loads.size()], [100.0, false, 1])


func test_an_actor_that_is_queued_for_deletion_is_made_again():
	world.spawnable_scenes = {&"dummy": DUMMY}
	var dummy := world.spawn(&"dummy", Transform3D.IDENTITY)
	var saved := world.save_state()
	dummy.queue_free()
	world.load_state(saved)
	await frames(2)
	equal(find_children("*", "FlankActor", false, false).size(), 1)


func test_the_save_of_another_level_is_refused():
	expect_error("another level")
	var stranger := target(Vector3.ZERO)
	stranger.name = "Stranger"
	var saved := world.save_state()
	stranger.free()
	var actor := soldier()
	equal([world.load_state(saved), actor.is_queued_for_deletion()], [ERR_DOES_NOT_EXIST, false])


func test_a_level_that_overlaps_the_last_for_a_frame_starts_afresh():
	world.free()
	ground.free()
	var hashes := []
	var level: Node3D
	for i in 2:
		if level != null:
			level.queue_free()
		level = Node3D.new()
		world = FlankWorld.new()
		level.add_child(world)
		block(Vector3.DOWN, Vector3(9, 2, 9), level)
		actor_with([FlankMotor.new()], Vector3.ZERO, level)
		add_child(level)
		world.step(10)
		hashes.append(world.state_hash())
	equal(hashes[0], hashes[1])
