extends "res://tests/network/online_case.gd"
## A bare FlankCampaign, on levels that have nothing but a player.

var folder := DirAccess.create_temp("campaigns")


func test_it_starts_by_itself_and_the_next_process_goes_on_from_its_save():
	var game := machine(_campaign())
	await _arrive(game)
	game.operation.set_flag(&"gold", 3)
	game.level.get_node("Hero").give_item(&"map")
	expect_error("none to go on from")
	equal([game.advance(), game.advance()], [OK, ERR_BUSY])
	await _arrive(game)
	var again := _campaign()
	var flags := []
	again.child_entered_tree.connect(
		func(level): level.ready.connect(func(): flags.append(again.operation.get_flag(&"gold")))
	)
	machine(again)
	await _arrive(again)
	equal([again.get_played(), flags], [PackedStringArray(["first"]), [3]])
	equal(again.level.get_node("Hero").get_item_count(&"map"), 1)
	var ends := record(again.finished)
	again.advance()
	await frames(2)
	equal([ends.size(), again.level, again.resume()], [1, null, ERR_SKIP])


func test_a_cycle_and_a_missing_scene_are_refused_by_name():
	var game := _campaign(false)
	machine(game)
	var branch := FlankBranch.new()
	branch.to = &"first"
	game.missions[1].branches = [branch]
	expect_error("the missions make a cycle: first > second > first")
	equal(game.start(), ERR_INVALID_DATA)
	game.missions[1].branches = []
	game.missions[1].scene = "res://gone.tscn"
	expect_error('the mission "gone" has no scene at "res://gone.tscn"')
	equal([game.start(), game.get_saves().size()], [ERR_FILE_BAD_PATH, 0])
	expect_error("mode")
	game.missions = game.missions.slice(0, 1)
	equal(game.start(9), ERR_INVALID_PARAMETER)


func test_a_damaged_save_is_refused_and_kept_and_the_one_before_it_opens():
	var game := machine(_campaign())
	await _arrive(game)
	game.advance()
	await _arrive(game)
	var path: String = game.folder.path_join("campaign/story/auto.flankcampaign")
	var damaged := FileAccess.get_file_as_bytes(path)
	damaged[30] ^= 1
	FlankSaves.write_file(path, damaged)
	expect_error('the save "auto" cannot be opened: the data is damaged: its checksum')
	equal([game.resume(), game.level != null, game.can_resume()], [ERR_FILE_CORRUPT, true, true])
	equal(game.resume(FlankCampaign.MODE_STORY, game.get_saves()[1]), OK)
	await _arrive(game)
	equal(game.get_played(), PackedStringArray())
	game.start()
	var files := Array(DirAccess.get_files_at(path.get_base_dir())).map(
		path.get_base_dir().path_join
	)
	check(damaged in files.map(FileAccess.get_file_as_bytes))


func test_a_new_run_keeps_the_last_ones_save():
	var game := machine(_campaign())
	await _arrive(game)
	game.advance()
	await _arrive(game)
	for attempt in 10:
		game.start()
	var lengths := []
	for slot in game.get_saves():
		game.resume(FlankCampaign.MODE_STORY, slot)
		lengths.append(game.get_played().size())
	equal([lengths[0], lengths.max()], [0, 1])


func test_a_marathon_ends_when_its_time_is_up():
	var game := _campaign(false)
	game.marathon_seconds = 0.5
	machine(game).start(FlankCampaign.MODE_MARATHON)
	await until(func(): return game.is_finished and game.level == null)
	equal(
		[game.seconds_left, game.get_played(), game.can_resume(1)],
		[0.0, PackedStringArray(), false]
	)


func test_quitting_gives_no_time_back_and_tries_push_out_no_saves():
	var game := machine(_campaign(false))
	game.start(FlankCampaign.MODE_MARATHON)
	await _arrive(game)
	game.advance()
	await _arrive(game)
	for attempt in 6:
		game.operation.end(false)
		await frames(2)
		game.operation.retry()
		await frames(10)
	var spent: float = game.seconds
	var stops := record(game.stopped)
	game.leave()
	equal([game.host(), game.resume(FlankCampaign.MODE_MARATHON), game.seconds], [OK, OK, spent])
	await frames(2)
	await _arrive(game)
	check(stops.size() == 1 and game.multiplayer.multiplayer_peer is ENetMultiplayerPeer)
	game.resume(FlankCampaign.MODE_MARATHON, game.get_saves(FlankCampaign.MODE_MARATHON)[-1])
	equal(game.get_played(), PackedStringArray())


func test_a_pause_stops_the_level_and_the_clock_and_a_change_of_level_ends_it():
	var game := machine(_campaign())
	await _arrive(game)
	get_tree().paused = true
	var before := [game.seconds, game.operation.seconds]
	await frames(10)
	equal([game.seconds, game.operation.seconds], before)
	game.advance()
	await _arrive(game)
	equal([get_tree().paused, game.get_played().size()], [false, 1])


func test_failures_suggest_an_easier_difficulty_which_counts_from_the_next_mission():
	var game := _campaign()
	game.difficulties = ["easy", "normal", "hard"].map(
		func(level): return load("res://addons/flank/presets/difficulties/%s.tres" % level)
	)
	machine(game)
	await _arrive(game)
	for attempt in 3:
		equal(game.suggested_difficulty.title, "Normal")
		game.operation.end(false)
		await frames(2)
		game.operation.retry()
		await frames(2)
	game.difficulty = game.suggested_difficulty
	game.advance()
	game.difficulty = null
	equal([game.resume(), game.difficulty.title], [OK, "Easy"])
	await _arrive(game)


func test_one_too_many_is_told_that_it_is_full_and_one_who_comes_back_has_their_items():
	var game := machine(_campaign())
	game.max_guests = 1
	game.host()
	await _arrive(game)
	var guests := []
	for place in 2:
		guests.append(machine(_campaign(false)))
		guests[place].port = game.port
		guests[place].join()
		await until(func(): return guests[0].level != null and not guests[0].is_loading)
	await until(func(): return guests[1].last_error)
	check("full" in guests[1].last_error, guests[1].last_error)
	var own := func(): return guests[0].level.get_node("Network").local_actor
	await until(own)
	twin(own.call(), game.level.get_node("Network")).give_item(&"gold", 5)
	for goes_on in [false, true]:
		guests[0].leave()
		await until(func(): return game.level.get_node("Network").get_players().size() == 1)
		await frames(5)
		if goes_on:
			game.advance()
		guests[0].join()
		await until(
			func():
				return guests[0].level and own.call() and own.call().get_item_count(&"gold") == 5
		)


func test_weather_tells_the_hour_and_barks_take_turns():
	var world: FlankWorld = level().get_node("../World")
	world.auto_step = false
	var weather := FlankWeather.new()
	weather.start_hour = 23.0
	weather.day_seconds = 24.0
	world.add_sibling(weather)
	world.step(120)
	near(weather.hour, 1.0, 0.001)
	var barks := named(FlankBarks.new(), "Barks", self)
	barks.barks = [FlankBark.new()]
	barks.barks[0].lines = ["[b]There![/b]"]
	var heard := record(barks.barked)
	equal(
		[&"other", &"spotted", &"spotted"].map(func(cue): return barks.say(null, cue)),
		[false, true, false]
	)
	equal(heard.map(func(bark): return bark.text), ["[b]There![/b]"])


func _arrive(game: FlankCampaign) -> void:
	await until(func(): return game.level != null and not game.is_loading)


func _campaign(starts := true) -> FlankCampaign:
	var game := FlankCampaign.new()
	game.name = "Campaign"
	game.folder = folder.get_current_dir()
	game.flags = ["gold"]
	game.port = 0
	game.starts_by_itself = starts
	game.missions = ["first", "second"].map(_chapter)
	return game


func _chapter(title: String) -> FlankChapter:
	var hero := FlankActor.new()
	named(FlankPlayerInput.new(), "Input", hero)
	var root := Node3D.new()
	var prefab := folder.get_current_dir().path_join("hero.tscn")
	ResourceSaver.save(packed(hero), prefab)
	named(load(prefab).instantiate(), "Hero", root)
	var chapter := FlankChapter.new()
	chapter.scene = folder.get_current_dir().path_join(title + ".tscn")
	ResourceSaver.save(packed(root), chapter.scene)
	return chapter
