@tool
extends "gizmo_case.gd"


func test_a_cone_has_its_range_and_angle_and_hearing_shows_when_selected():
	await open_scene()
	var senses = add(FlankPerception.new(), {half_angle_degrees = 30.0}, add(FlankActor.new()))
	var lines = await _lines(senses)
	near(_bounds(lines.reach).position, Vector3(-6, 1.65, -12), 0.01)
	near(_bounds(lines.reach).end, Vector3(6, 1.65, 0), 0.01)
	equal(lines.reach_of_hearing, [])

	EditorInterface.get_selection().add_node(senses)
	near(_bounds((await _lines(senses)).reach_of_hearing).size.x, 24.0, 0.01)
	await _drag(senses, 0, Vector3(0, 1.65, -5))
	near(senses.sight_range, 5.0, 0.02)
	history_of(senses).undo()
	equal(senses.sight_range, 12.0)


func test_a_lamp_shows_where_it_stops_making_lit_and_dim():
	await open_scene()
	add(FlankWorld.new(), {ambient_light = 0.05, dark_below = 0.3, lit_from = 0.69})
	var lamp = add(FlankLight.new(), {}, add(OmniLight3D.new(), {omni_range = 10.0}))
	EditorInterface.get_selection().add_node(lamp)
	var lines = await _lines(lamp)
	near(_bounds(lines.reach_lit).end.x, 2.0, 0.01)
	near(_bounds(lines.reach_dim).end.x, 5.0, 0.01)


func test_a_zone_and_an_exit_are_sized_by_their_handles():
	await open_scene()
	var zone = add(FlankZone.new())
	await _drag(zone, 0, Vector3(5, 0, 0))
	near(_bounds((await _lines(zone)).box).end, Vector3(5, 3, 3), 0.02)
	var exit = add(FlankExit.new())
	await _drag(exit, 0, Vector3(4, 0.05, 0))
	near(_bounds((await _lines(exit)).reach).size.x, 8.0, 0.03)


func test_a_route_is_laid_out_by_dragging_and_each_step_can_be_undone():
	await open_scene()
	var route = add(FlankRoute.new())
	var places := func(): return route.get_children().map(func(stop): return stop.position.round())
	await _drag(route, 0, Vector3(1, 0, 0))
	await _drag(route, 1, Vector3(5, 0, 0))
	await _drag(route, 2, Vector3(3, 0, 2))
	await _drag(route, 3, Vector3(9, 0, 2), true)
	await _drag(route, 0, Vector3(-2, 0, 1))
	equal(places.call(), [Vector3(-2, 0, 1), Vector3(3, 0, 2), Vector3(5, 0, 0)])
	equal(route.get_child(1).owner, scene)
	near(_bounds((await _lines(route)).legs).size.x, 7.0, 0.03)
	history_of(route).undo()
	history_of(route).undo()
	equal(places.call(), [Vector3(1, 0, 0), Vector3(5, 0, 0)])


func test_a_schedule_joins_only_the_stops_of_one_branch():
	await open_scene()
	var day = add(FlankSchedule.new())
	add(FlankAppointment.new(), {}, day)
	add(FlankAppointment.new(), {position = Vector3(4, 0, 0)}, day)
	add(FlankAppointment.new(), {position = Vector3(-9, 0, 0), branch = &"alarm"}, day)
	near(_bounds((await _lines(day)).legs).size.x, 4.0, 0.001)
	await _drag(day, 5, Vector3(-5, 0, 1))
	equal(day.get_child(3).branch, &"alarm")


func test_the_heat_map_is_painted_in_the_editor():
	await open_scene()
	var ground = add(CollisionShape3D.new(), {shape = BoxShape3D.new()}, add(StaticBody3D.new()))
	ground.shape.size = Vector3(40, 0.02, 40)
	add(FlankLight.new(), {}, add(OmniLight3D.new(), {position = Vector3.UP, omni_range = 10.0}))
	var map = add(FlankHeatMap.new(), {size = Vector2(20, 20)})
	await settle()
	map.is_painted = true
	var nearest = Array(map.get_safe_spots()).map(func(spot): return spot.length()).min()
	near(nearest, 4.7, 0.3)
