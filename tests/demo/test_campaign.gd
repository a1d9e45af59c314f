extends "campaign_case.gd"
## The showcase's campaign, through its screens, alone and in co-op.

const DONE := FlankObjective.STATUS_DONE
const FAILED := FlankObjective.STATUS_FAILED


func test_a_host_and_guests_take_the_long_branch_with_a_wipe_a_checkpoint_and_a_late_joiner():
	var party := await _begin_together()
	var game: FlankCampaign = party[0]
	var connection := game.multiplayer.multiplayer_peer
	await Player.take_gate(game)
	equal(status(party[1], "Steps/Gate"), DONE)
	for blow in 2:
		Player.players(game).map(func(actor): actor.apply_damage(1000.0))
	await until(func(): return party[1].operation.status == FAILED)
	await press(game, &"flank_continue")
	await until(func(): return status(party[1], "Steps/Power") == FlankObjective.STATUS_ACTIVE)
	check(own_actor(party[1]).is_alive())

	twin(own_actor(party[1]), game.level.get_node("Network")).teleport(Vector3(16, 0, -60.8))
	await until(func(): return status(party[1], "Keycard") == DONE)
	await Player.leave_harbour(game)
	equal(party.map(func(it): return it.next_mission.title), ["The Relay", "The Relay"])
	await press(game, &"flank_continue")
	check(screen(game, "Loading").visible and screen(game, "Mission").text == "The Relay")
	await arrive(party, "relay")
	equal(party.map(func(it): return own_actor(it).get_item_count(&"keycard")), [0, 1])

	party.append(await _join(game))
	await arrive(party, "relay")
	equal([Player.players(game).size(), status(party[2], "Steps/Card")], [3, DONE])
	party.pop_at(1).leave()
	await until(func(): return own_actor(game).get_item_count(&"keycard") == 1)
	await Player.play_relay(game)
	equal(game.advance(), OK)
	await arrive(party, "square")
	equal(party.map(func(it): return it.operation.get_flag(&"radio_scrambled")), [1, 1])
	await Player.play_square(game)
	await press(game, &"flank_continue")
	await until(func(): return party.all(func(it): return it.is_finished and it.level == null))
	equal(party[1].get_played(), ["harbour", "relay", "square"])
	check("Relay" in screen(party[1], "Status").text)
	equal(game.multiplayer.multiplayer_peer, connection)


func test_they_take_the_short_branch_without_a_companion_who_has_died():
	var party := await _begin_together()
	var game: FlankCampaign = party[0]
	await Player.take_gate(game)
	var visitor := await _join(game)
	await arrive([visitor], "harbour")
	var mind: FlankCombatant = game.level.get_node("Vega/Combatant")
	own_actor(visitor).look_angles = Vector2(0, 80)
	await frames(30)
	await press(visitor, &"flank_order")
	await until(func(): return mind.leader != own_actor(game))
	visitor.leave()
	await until(func(): return mind.leader == own_actor(game))
	for blow in 2:
		game.level.get_node("Vega").apply_damage(1000.0)
	await Player.leave_harbour(game)
	expect_error("only the host decides")
	equal([party[1].advance(), game.advance()], [ERR_UNAVAILABLE, OK])
	await arrive(party, "square")
	equal(party.map(func(it): return it.level.has_node("Vega")), [false, false])
	await Player.play_square(game)
	equal([party[1].operation.status, party[1].get_played()], [DONE, ["harbour", "square"]])
	game.leave()
	await until(func(): return party[1].level == null)
	check("host" in party[1].last_error and screen(party[1], "Menu").visible, party[1].last_error)


func test_quitting_and_continuing_in_a_new_process_keeps_inventory_flags_and_the_checkpoint():
	var game := campaign()
	screen(game, "New").pressed.emit()
	await arrive([game], "harbour")
	await Player.take_gate(game)
	await Player.stand(game, Vector3(16, 0, -60.8), 0.5)
	var player: FlankActor = game.level.get_node("Player")
	player.give_weapon(load("res://addons/flank/presets/weapons/shotgun.tres"))
	player.get_node("Rifle").ammo = 7
	await Player.leave_harbour(game)
	game.advance()
	await arrive([game], "relay")
	await Player.use(game, "Reader", 0.5)
	var expected := Player.describe(game)
	check('["The Relay", [1, 1], 1, [[&"rifle", 7, true]' in expected, expected)
	equal(status(game, "Steps/Enter"), DONE)
	game.leave()
	await frames(2)

	var output := []
	var project := ProjectSettings.globalize_path("res://")
	var script: String = (Player as GDScript).resource_path
	var arguments := ["--headless", "--path", project, "-s", script, "--", game.folder]
	OS.execute(OS.get_executable_path(), arguments, output, true)
	check("continued " + expected in output[0], output[0] + expected)


func test_a_marathon_plays_every_mission_against_one_clock():
	var game := campaign()
	equal(game.start(FlankCampaign.MODE_MARATHON), OK)
	await arrive([game], "harbour")
	await Player.take_gate(game)
	await Player.leave_harbour(game)
	var spent := game.seconds
	game.advance()
	await arrive([game], "relay")
	check(spent > 5.0 + 2.0 and game.seconds > spent and game.seconds_left == 900.0 - game.seconds)
	check(screen(game, "Clock").text.begins_with("14:"))
	await Player.stand(game, Vector3(23, 0, -43), 0.5)
	await Player.play_relay(game)
	equal(game.next_mission.title, "The Square")


func test_endurance_sends_waves_until_the_players_fall():
	var game := campaign()
	equal(game.start(FlankCampaign.MODE_ENDURANCE), OK)
	await arrive([game], "square")
	await until(func(): return screen(game, "Clock").text == "Wave 1")
	equal(status(game, "Steps/Call"), FlankObjective.STATUS_WAITING)
	for blow in 2:
		game.level.get_node("Player").apply_damage(1000.0)
	await frames(5)
	await press(game, &"flank_continue")
	check(game.is_finished and "Wave 1" in screen(game, "Status").text)
	check(not game.can_resume(FlankCampaign.MODE_ENDURANCE))


func test_the_companion_follows_takes_orders_and_answers_them():
	var game := campaign()
	game.start()
	await arrive([game], "harbour")
	game.operation.skip_cutscene()
	await Player.stand(game, Vector3(0, 0, 8), 6.0)
	var player := own_actor(game)
	var vega: FlankActor = game.level.get_node("Vega")
	var barks := record(game.level.get_node("Voices").barked)
	player.aim_at(Vector3(12, 0, 10))
	await frames(3)
	await press(game, &"flank_order")
	await Player.stand(game, Vector3(-8, 0, 10), 5.0)
	check(vega.position.distance_to(Vector3(12, 0, 10)) < 1.5, str(vega.position))
	player.aim_at(Vector3(-8, 50, 0))
	await frames(3)
	await press(game, &"flank_order")
	await frames(300)
	check(vega.position.distance_to(player.position) < 4.0)
	equal(barks.map(func(it): return it.cue), [&"ally_hold", &"ally_follow"])
	equal(game.level.get_node("Voices/%Subtitle").text, "Vega: Right behind you.")


func test_the_music_rises_in_a_fight_and_ducks_under_speech():
	var game := campaign()
	game.start()
	await arrive([game], "harbour")
	var music: AudioStreamPlayer = game.level.get_node("Music")
	var ducked := music.volume_linear
	check(own_actor(game).get_node("Hud").offset.y > 10000.0, "the cutscene has no crosshair")
	game.operation.skip_cutscene()
	await frames(420)
	equal([Array(music.levels), own_actor(game).get_node("Hud").offset.y], [[1.0, 0.0, 0.0], 0.0])
	near(ducked / music.volume_linear, 0.4, 0.01)
	own_actor(game).max_health = 1e6
	own_actor(game).set_attribute(&"health", 1e6)
	own_actor(game).teleport(Vector3(-1, 0, -24))
	await until(func(): return music.levels[2] == 1.0)


func test_the_spy_is_offered_the_reader_and_uses_it_with_the_key():
	var game := campaign()
	game.start()
	await arrive([game], "harbour")
	game.go_to(&"relay")
	await arrive([game], "relay")
	var controls: Node = own_actor(game).get_node("Infiltrator/Controls")
	await Player.stand(game, Vector3(1.1, 0, -38.8), 0.25)
	own_actor(game).aim_at(game.level.get_node("Reader").position)
	own_actor(game).give_item(&"keycard")
	await frames(3)
	equal(controls.prompt(), "[X]  Swipe the keycard")
	await press(game, &"flank_interact")
	equal(status(game, "Steps/Enter"), DONE)


func test_a_gamepad_rumbles_for_a_shot_and_a_wound_and_a_keyboard_stops_that():
	var player: FlankActor = machine(load("res://addons/flank/prefabs/player.tscn").instantiate())
	var rumbles := []
	player.get_node("Rumble").rumbled.connect(func(_weak, strong, _time): rumbles.append(strong))
	for event in [InputEventJoypadButton.new(), InputEventKey.new()]:
		player.get_viewport().push_input(event)
		await frames(40)
		player.weapon.pull_trigger()
		player.weapon.release_trigger()
		await frames(3)
		player.apply_damage(40.0)
		await frames(3)
	equal(rumbles.map(func(strong): return roundi(strong * 10.0)), [2, 7])


func _begin_together() -> Array:
	var game := campaign()
	screen(game, "Menu").bind_address = "127.0.0.1"
	screen(game, "Host").pressed.emit()
	var party := [game, await _join(game)]
	await until(func(): return "Friends here: 1" in screen(game, "Party").text)
	screen(game, "New").pressed.emit()
	await arrive(party, "harbour")
	return party


func _join(game: FlankCampaign) -> FlankCampaign:
	var guest := campaign()
	guest.folder += "/guest"
	guest.port = game.port
	screen(guest, "Join").pressed.emit()
	await frames(2)
	return guest
