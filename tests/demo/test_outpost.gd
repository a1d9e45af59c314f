extends "campaign_case.gd"
## The result of docs/co-op-mission.md, which has no script, the mission's HUD, and the templates.

const TEMPLATES := "res://addons/flank/templates/missions"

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


func test_a_host_and_a_guest_play_it_and_go_on_to_the_second_level():
	var party := []
	for place in 2:
		var game: FlankCampaign = load("res://scenes/outpost/campaign.tscn").instantiate()
		game.folder = folder.get_current_dir()
		game.port = party[0].port if party else 0
		machine(game)
		equal(game.join() if party else game.host(), OK)
		party.append(game)
	screen(party[0], "New").pressed.emit()
	await arrive(party, "outpost")
	await Player.stand(party[0], Vector3(-20, 0, -31.5), 0.25)
	own_actor(party[0]).get_node("Kit").pick_up()
	await frames(3)
	await Player.use(party[0], "Reader", 1.0)
	await Player.use(party[0], "Terminal", 3.2)
	await Player.stand(party[0], Vector3(-19, 0, 10), 2.5)
	equal(party[1].operation.status, FlankObjective.STATUS_DONE)
	await press(party[0], &"flank_continue")
	await arrive(party, "ridge")
	equal(own_actor(party[0]).get_item_count(&"keycard"), 1)
	equal(status(party[1], "Steps/Hold"), FlankObjective.STATUS_ACTIVE)


func test_each_template_and_each_mission_of_the_campaign_passes_the_check_and_runs():
	var paths := Array(DirAccess.get_files_at(TEMPLATES)).map(TEMPLATES.path_join)
	equal(paths.size(), 5)
	for mission in ["harbour", "relay", "square"]:
		paths.append("res://scenes/campaign/%s.tscn" % mission)
	for path in paths:
		var level: Node = load(path).instantiate()
		add_child(level)
		var operation: FlankOperation = level.get_node("Mission")
		equal(operation.check_mission(), PackedStringArray(), path)
		await operation.started
		await frames(60)
		equal(operation.status, FlankObjective.STATUS_ACTIVE, path)
		level.free()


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
