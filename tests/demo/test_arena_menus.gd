extends "arena_case.gd"


func test_the_keyboard_alone_leads_through_a_match_and_back():
	await _tour()


func test_a_gamepad_alone_leads_through_a_match_and_back():
	on_gamepad = true
	await _tour()


func _tour():
	await open_arena()
	var short: FlankRuleset = game.rulesets[0]
	var shipped := short.duplicate()
	tree_exiting.connect(func(): short.score_limit = shipped.score_limit)
	tree_exiting.connect(func(): short.team_size = shipped.team_size)
	short.score_limit = 2
	short.team_size = 3
	equal(page(), "Main")
	await choose("Options")
	await tap(KEY_RIGHT)
	await tap(KEY_ESCAPE)
	equal([page(), Options.read("mouse_sensitivity") > 0.1], ["Main", true])
	for step in 4:
		await tap(KEY_UP)
	await choose("Choose a mode")
	await choose("Team Deathmatch")
	equal([page(), game.phase], ["Loadout", FlankMatch.PHASE_WARM_UP])
	await choose("Scout")
	await frames(int(short.setup_seconds * 60) + 5)
	var actor := game.get_local_player().actor
	equal([page(), game.get_local_player().loadout], ["", &"scout"])

	var place := actor.simulated_position
	await back_away(0 if on_gamepad else -1)
	check(actor.simulated_position.distance_to(place) > 0.3)

	await tap(KEY_ESCAPE, JOY_BUTTON_START)
	var left := game.seconds_left
	await choose("Options")
	equal(page(), "Options")
	await tap(KEY_ESCAPE)
	equal([page(), game.seconds_left], ["Pause", left])
	await tap(KEY_ESCAPE)
	while page() != "Result":
		await frames(30)
	equal([game.end_reason, game.get_score(game.winner)], [&"score", 2])

	await choose("Watch the replay")
	await tap(KEY_RIGHT)
	check(arena.replay.is_playing and arena.replay.position > minf(arena.replay.length, 10.0) - 0.1)
	await tap(KEY_LEFT)
	await frames(int(short.setup_seconds * 60) + 30)
	await tap(KEY_ENTER, JOY_BUTTON_Y)
	check(not arena.replay.is_playing and game.get_local_player().actor.is_alive())
	await tap(KEY_ESCAPE, JOY_BUTTON_START)
	await choose("Forfeit")
	while page() != "Result":
		await frames(30)
	equal(game.end_reason, &"forfeit")
	await choose("Leave")
	equal([page(), game.phase], ["Main", FlankMatch.PHASE_NONE])
