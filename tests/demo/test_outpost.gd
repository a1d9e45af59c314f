extends "res://tests/runner/case.gd"
## The mission of docs/missions.md, which has no script, and the mission's HUD.

var _level: Node
var _player: FlankActor
var _mission: FlankOperation


func test_it_is_played_to_its_report_with_a_death_and_a_checkpoint():
	await _open()
	equal(_mission.check_mission(), PackedStringArray())
	equal(_listed(), ["•  Find the keycard", "•  Deal with the officer  (optional)"])
	await _use("Hoist/Winch", Vector3(0, -1.2, 1), 90)
	near(_level.get_node("Hoist/Load").position.y, 0.5, 0.01)
	await _stand(_level.get_node("Keycard").position + Vector3.BACK * 0.5)
	_player.find_children("*", "FlankGear")[0].pick_up()
	await _use("Reader", Vector3(0, -1.2, 1), 60)
	check(_level.get_node("World").is_line_clear(Vector3(0.2, 1, -35), Vector3(0.2, 1, -38)))
	await _use("Terminal", Vector3(0, -1.25, 1.2), 200)
	equal(_hud("Line").text, "They have noticed. Get out of there.")
	equal(_level.get_node("Director").pace, FlankDirector.PACE_BUILD_UP)

	_player.apply_damage(1e6)
	await frames(5)
	equal([_hud("Outcome").text, _hud("Report").visible], ["Mission failed", true])
	var press := InputEventAction.new()
	press.action = &"flank_continue"
	press.pressed = true
	get_viewport().push_input(press)
	await frames(20)
	equal([_player.is_alive(), _hud("Report").visible], [true, false])
	equal(_listed().slice(1, 3), ["+  Copy the files in the hut", "•  Get to the pad"])

	await _stand(Vector3(-19, 0, 10))
	await frames(130)
	equal([_hud("Outcome").text, _hud("Footer").text], ["Mission complete", "Rating 5 of 5"])
	equal(_mission.get_report().accidents, 1)


func test_a_second_play_starts_with_nothing_done():
	await _open()
	_level.get_node("Mission/Steps").complete()
	await frames(3)
	equal(_mission.status, FlankObjective.STATUS_DONE)
	_level.free()
	await _open()
	equal(_mission.get_objectives().map(func(it): return it.status), [1, 1, 0, 0, 1])


func test_a_place_behind_the_camera_is_marked_at_the_edge_on_its_side():
	await _open()
	var camera := get_viewport().get_camera_3d()
	var markers := _hud("Markers")
	var spot := func(offset): return markers.spot_of(camera, camera.global_transform * offset)
	near(spot.call(Vector3(0, 0, -9)).x, markers.size.x / 2, 1.0)
	near(spot.call(Vector3(-1, 0, 9)).x, markers.MARGIN, 1.0)


func _open() -> void:
	_level = load("res://scenes/outpost/outpost.tscn").instantiate()
	_player = _level.get_node("Player")
	_player.max_health = 100000.0
	_player.find_children("*", "FlankPlayerInput")[0].process_mode = PROCESS_MODE_DISABLED
	_mission = _level.get_node("Mission")
	add_child(_level)
	await _mission.started
	await frames(20)


func _hud(part: String) -> Control:
	return _level.get_node("MissionHud").get_node("%" + part)


func _listed() -> Array:
	var rows := _hud("List").get_children().filter(func(row): return row.visible)
	return rows.map(func(row): return row.text)


func _stand(at: Vector3) -> void:
	await frames(5)
	_player.teleport(at)
	_player.look_angles = Vector2.ZERO
	await frames(5)


func _use(path: String, offset: Vector3, count: int) -> void:
	await _stand(_level.get_node(path).global_position + offset)
	var gear: FlankGear = _player.find_children("*", "FlankGear")[0]
	gear.use()
	for frame in count:
		_player.interacts = true
		await frames(1)
	_player.interacts = false
