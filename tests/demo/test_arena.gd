extends "arena_case.gd"

const Spectator := preload("res://addons/flank/prefabs/match/spectator.gd")


func _hud(path: String, seat := 0) -> Node:
	return arena.screens.views[seat].get_node("MatchHud/" + path)


func _texts(part: Node) -> String:
	var labels := part.find_children("*", "Label", true, false).filter(
		func(l): return l.is_visible_in_tree()
	)
	return " ".join(labels.map(func(label): return label.atr(label.text)))


func test_the_level_file_is_that_of_the_scene():
	await open_arena()
	var path := "user://test_docks.level"
	arena.get_node("Docks/Lamps").show()
	equal(game.save_level(path), OK)
	var kept := FileAccess.get_sha256("res://scenes/arena/maps/docks.level")
	equal(FileAccess.get_sha256(path), kept, "run tools/save_docks.gd")
	DirAccess.remove_absolute(path)


func test_every_ruleset_starts_on_the_map_one_after_the_other():
	await open_arena()
	equal(game.rulesets.size(), 12)
	for rules in game.rulesets:
		arena.play(rules)
		game.begin()
		await frames(4)
		menus.stack.reset()
		await frames(20)
		equal(game.active_ruleset.ruleset_name, rules.ruleset_name)
		check(game.get_local_player().actor.is_alive(), rules.ruleset_name)
		equal(arena.get_node("Docks/Lamps").visible, rules.is_night)


func test_the_dead_see_their_body_then_an_ally_then_their_next_life():
	await play("team_deathmatch")
	var spectator: Spectator = arena.screens.views[0].get_node("Spectator")
	var me := game.get_local_player()
	var window := get_tree().root
	check(me.actor.is_ancestor_of(window.get_camera_3d()))
	me.actor.apply_damage(1000.0)
	await frames(60)
	equal([window.get_camera_3d(), spectator.mode], [spectator, Spectator.Mode.DEATH])
	check(me.actor.world.is_line_clear(spectator.global_position, me.actor.position + Vector3.UP))
	check(me.player_name in _texts(_hud("KillFeed")))
	await frames(100)
	equal(game.get_player(spectator.followed).team, me.team)
	while not game.get_local_player().actor.is_alive():
		await frames(10)
	await frames(2)
	check(game.get_local_player().actor.is_ancestor_of(window.get_camera_3d()))


func test_an_ally_who_leaves_the_tree_is_no_longer_marked():
	await play("team_deathmatch")
	var map := _hud("Minimap")
	var known: Array = map.known_players()
	var ally: FlankActor = known.filter(func(each): return not each.is_viewer)[0].actor
	ally.get_parent().remove_child(ally)
	equal(map.known_players().size(), known.size() - 1)
	ally.free()


func test_a_spectator_flies_and_follows():
	await play("domination")
	await tap(KEY_ESCAPE)
	await choose("Spectate")
	var spectator: Spectator = arena.screens.views[0].get_node("Spectator")
	await set_axis(JOY_AXIS_TRIGGER_LEFT, 1.0)
	await set_axis(JOY_AXIS_TRIGGER_LEFT, 0.0)
	var place := spectator.global_position
	await set_key(KEY_W, true)
	await frames(30)
	await set_key(KEY_W, false)
	check(spectator.global_position.distance_to(place) > 5.0)
	await set_axis(JOY_AXIS_TRIGGER_RIGHT, 1.0)
	await set_axis(JOY_AXIS_TRIGGER_RIGHT, 0.0)
	near(spectator.global_position, game.get_player(spectator.followed).actor.global_position, 4.0)


func test_four_share_the_screen_and_each_device_moves_its_own_player():
	await play("team_deathmatch", 4)
	var actors := range(4).map(func(seat): return game.get_local_player(seat).actor)
	for seat in 4:
		var viewport: Viewport = arena.screens.views[seat].get_viewport()
		check(viewport != get_tree().root and actors[seat].is_ancestor_of(viewport.get_camera_3d()))
		check(_hud("Banner", seat).is_visible_in_tree())
		await frames(30)
		var places := actors.map(func(actor): return actor.simulated_position)
		await back_away(seat - 1)
		var moved := func(other):
			return actors[other].simulated_position.distance_to(places[other]) > 0.3
		equal(range(4).filter(moved), [seat])


func test_the_hud_is_translated_and_names_are_not():
	var words := Translation.new()
	words.locale = TranslationServer.get_locale()
	for pair in [["Kills", "Treffer"], ["First to %d", "Bis %d"], ["Player", "Spieler"]]:
		words.add_message(pair[0], pair[1])
	TranslationServer.add_translation(words)
	await play("team_deathmatch")
	await set_key(KEY_TAB, true)
	await frames(30)
	var shown := _texts(_hud("Scoreboard")) + _texts(_hud("Banner"))
	await set_key(KEY_TAB, false)
	TranslationServer.remove_translation(words)
	check("Treffer" in shown and "Bis " in shown and "Player" in shown, shown)
	check(not _hud("Scoreboard").visible)


func test_options_change_the_running_game():
	await play("team_deathmatch")
	var actor := game.get_local_player().actor
	Options.write("field_of_view", 100.0)
	Options.write("effects_volume", 0.25)
	Options.write("captions", true)
	Options.Bindings.rebind(&"flank_jump", _key(KEY_J))
	await frames(10)
	near(get_tree().root.get_camera_3d().fov, 100.0, 1.0)
	near(AudioServer.get_bus_volume_linear(AudioServer.get_bus_index(&"Effects")), 0.25, 0.001)
	var height := actor.simulated_position.y
	await tap(KEY_SPACE)
	await frames(8)
	near(actor.simulated_position.y, height, 0.02)
	await tap(KEY_J)
	await frames(8)
	check(actor.simulated_position.y > height + 0.2)
	var foe: FlankActor = game.get_players().filter(func(p): return p.team != actor.team)[0].actor
	foe.teleport(actor.global_transform * Vector3(2, 0, -2))
	# Left to itself, a bot fires only if it happens to face the player.
	for frame in 60:
		foe.weapon.pull_trigger()
		await frames(1)
	check("Gunfire" in _hud("Captions").text)


func test_options_are_kept_and_the_first_format_opens():
	DirAccess.copy_absolute("res://tests/formats/v1/options.json", Options.path)
	for again in 2:
		Options.load_file()
		equal([Options.notice, Options.read("field_of_view"), Options.read("palette")], ["", 90, 1])
		equal(Options.Bindings.describe(&"flank_jump", false), "J")
		equal(Options.Bindings.describe(&"flank_jump", true), "RT")
		equal(Options.save(), OK)
	Options.restore_defaults()
	equal(Options.Bindings.describe(&"flank_jump", false), "Space")


func test_a_damaged_file_of_options_is_set_aside_and_the_menu_says_so():
	var good := FileAccess.get_file_as_string("res://tests/formats/v1/options.json")
	for text in ["", good.left(60), "[]", good.replace("90.0", '"wide"'), good.replace("key", "x")]:
		var file := FileAccess.open(Options.path, FileAccess.WRITE)
		file.store_string(text)
		file.close()
		Options.load_file()
		equal(Options.read("field_of_view"), 72.0)
		equal(FileAccess.get_file_as_string(Options.path + ".damaged"), text)
	await open_arena()
	check("back at their defaults" in menus.get_node("%Status").text)


func _key(key: Key) -> InputEventKey:
	var event := InputEventKey.new()
	event.physical_keycode = key
	return event


func test_on_a_gamepad_a_reward_needs_its_button_held():
	await play("team_deathmatch")
	var radar := FlankReward.new()
	radar.kills = 1
	game.ruleset.rewards = [radar]
	game.start()
	await frames(3)
	await tap(KEY_ESCAPE)
	await frames(5)
	var blow := FlankDamage.new()
	blow.amount = 1000.0
	blow.source = game.get_local_player().actor
	game.get_players().filter(func(other): return other.team == 1)[0].actor.apply_hit(blow)
	await frames(3)
	var uses := record(game.reward_used)
	var weapon := game.get_local_player().actor.weapon
	for count in [1, 40]:
		equal([uses.size(), game.get_local_player().rewards.size()], [0, 1])
		await set_button(JOY_BUTTON_DPAD_UP, true)
		await frames(count)
		await set_button(JOY_BUTTON_DPAD_UP, false)
	equal([uses.size(), weapon.use_secondary], [1, true], "only the tap changes the fire mode")


func test_options_that_do_not_fit_on_the_disk_are_reported():
	DirAccess.open("user://").create_link("/dev/full", Options.path)
	equal(
		[Options.save(), Options.notice], [ERR_FILE_CANT_WRITE, "The options could not be saved."]
	)


func test_the_kill_feed_is_emptied_when_the_match_jumps_in_time():
	await play("team_deathmatch")
	var actor := game.get_local_player().actor
	var saved := actor.world.save_state()
	actor.apply_damage(1000.0)
	await frames(3)
	var rows := _hud("KillFeed").get_node("%Rows")
	check(rows.get_child_count() > 0)
	actor.world.load_state(saved)
	equal(rows.get_child_count(), 0)
