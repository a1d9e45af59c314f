extends "level_case.gd"


func runner(at: Vector3) -> FlankActor:
	var guard := FlankGuard.new()
	guard.is_autonomous = false
	return actor_with([FlankMotor.new(), guard], at)


## A wall across the whole floor at Z = 0, with a doorway in its middle.
func partition(width: float):
	for side in [-1.0, 1.0]:
		block(Vector3(side * (55 + width / 2), 2, 0), Vector3(110, 4, 0.3))


func test_a_path_suits_the_actor_and_says_when_it_is_partial_and_why():
	partition(1.0)
	var goal := Vector3(0, 0, -6)
	var path := world.plan_path(Vector3(0, 0, 6), goal)
	equal([path.is_partial, path.corners[-1]], [false, goal])
	near(path.length, 12.0, 0.1)
	equal(world.find_path_gap(Vector3(0, 0, 6), goal), null)
	var giant := runner(Vector3(0, 0, 6))
	giant.get_node("Motor").radius = 0.8
	check(giant.plan_path(goal).is_partial)
	near(giant.plan_path(goal).corners[-1].z, 0.9, 0.6)
	equal(giant.find_path_gap(goal).cause, &"tight")


func test_a_guard_who_cannot_get_there_says_so():
	partition(0.0)
	var guard: FlankGuard = runner(Vector3(0, 0, 6)).get_node("Guard")
	var failures := record(guard.walk_failed)
	var arrivals := record(guard.arrived)
	guard.move_to(Vector3(0, 0, -6), true)
	world.step(180)
	equal(
		[failures.size(), failures[0].label, failures[0].position],
		[1, &"no_path", Vector3(0, 0, -6)]
	)
	check(not arrivals[0].succeeded and guard.get_parent().position.z < 1.5)


func test_a_guard_takes_a_navigation_link_while_it_is_enabled():
	block(Vector3(0, 1, -6), Vector3(6, 2, 6))
	var link := NavigationLink3D.new()
	link.position = Vector3(1, 0, -2)
	link.end_position = Vector3(0, 2, -2)
	add_child(link)
	var actor := runner(Vector3(0, 0, 4))
	var leaps := record(actor.get_node("Guard").leap_began)
	actor.get_node("Guard").move_to(Vector3(0, 2, -7), true)
	world.step(240)
	near(actor.position, Vector3(0, 2, -7), 0.5)
	near(leaps[0].position, Vector3(1, 2, -4), 0.1)
	check(not actor.plan_path(Vector3.ZERO).is_partial)
	link.enabled = false
	world.step()
	equal(actor.find_path_gap(Vector3.ZERO).cause, &"fall")
	link.enabled = true
	world.step()
	link.free()
	check(actor.plan_path(Vector3.ZERO).is_partial)


func test_an_area_turns_paths_aside_until_it_is_freed():
	var area := FlankPathArea.new()
	area.size = Vector3(20, 3, 4)
	area.cost = 20
	add_child(area)
	var length := func(): return world.plan_path(Vector3(0, 0, 6), Vector3(0, 0, -6)).length
	near(length.call(), 26.5, 2.0)
	area.cost = 1.5
	near(length.call(), 12.0, 1.0)
	area.is_forbidden = true
	near(length.call(), 26.5, 2.0)
	area.free()
	near(length.call(), 12.0, 0.01)


func test_a_probe_knows_of_doors_areas_and_its_own_size():
	partition(1.0)
	var probe := FlankPathProbe.new()
	probe.position.z = 3
	add_child(probe)
	check(not probe.plan_path().is_partial)
	check(probe.get_mesh_lines(FlankPathProbe.GROUND_PLAIN).size() > 100)
	equal(probe.get_mesh_lines(FlankPathProbe.GROUND_FORBIDDEN), [])
	probe.radius = 0.6
	equal(probe.find_path_gap().cause, &"tight")
	probe.radius = 0.35
	var door := FlankMover.new()
	door.mode = FlankMover.MODE_DOOR
	door.starts_locked = true
	block(Vector3(0, 1.5, 0), Vector3(1, 3, 0.1), door)
	add_child(door)
	await frames(2)
	equal(probe.find_path_gap().cause, &"wall")


func test_no_tick_runs_before_the_level_is_ready():
	var noise := FastNoiseLite.new()
	var heights := noise.get_image(1025, 1025)
	heights.convert(Image.FORMAT_RF)
	var map := HeightMapShape3D.new()
	map.update_map_data_from_image(heights, 1.0, 20.0)
	solid(StaticBody3D.new(), map, Vector3.ZERO)
	runner(Vector3(0, 25, 0))
	var ticks := []
	world.level_ready.connect(func(): ticks.append(world.tick))
	world.auto_step = true
	# Headless frames take no time, and would run out before the other threads are done.
	while ticks.is_empty():
		OS.delay_msec(10)
		await frames(1)
	equal(ticks, [0])
	await frames(3)
	check(world.tick >= 3)


func test_a_link_that_no_walker_can_take_gets_a_warning():
	expect_warning("Chasm: An end of the link has no floor")
	expect_warning("Zipline: The link is longer than 35 m")
	add_child(FlankSpawnPoint.new())
	var ends := {Chasm = Vector3(0, 9, 0), Zipline = Vector3(50, 0, 0), Sound = Vector3(5, 0, 0)}
	for title in ends:
		var link := NavigationLink3D.new()
		link.name = title
		link.end_position = ends[title]
		add_child(link)
	world.step()
	equal(world.get_stealth_warnings().size(), 2)
