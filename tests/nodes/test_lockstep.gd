extends "battle_case.gd"

const REPLAY := "user://tests/a.replay"


func test_two_computers_finish_the_built_in_game_and_looking_changes_nothing():
	var plain := started(null)
	var watched := started(null)
	var view := FlankBattleView.new()
	watched.add_child(view)
	var ended := record(plain.match_ended)
	while not plain.is_over and plain.tick < 40_000:
		plain.step(500)
		watched.step(500)
		watched.viewing_player = watched.tick % 3 - 1
		check(watched.preview_path(Vector3(30, 0, 30), Vector3(66, 0, 66)).size() > 1)
		view.get_fog_texture()
		await frames(1)
	equal(watched.state_hash(), plain.state_hash())
	equal(ended.size(), 1)
	check(plain.get_side(plain.winning_team).researched.size() > 0)


func test_a_designers_types_gather_build_train_research_and_fight():
	var lockstep := started(game())
	var hands := lockstep.get_units(0, &"hand")
	var hut := lockstep.get_units(0, &"hut")
	var done := record(lockstep.unit_completed)
	var refusals := record(lockstep.order_refused)
	equal(lockstep.order_gather([hands[0]], lockstep.get_units(-1)[0]), &"")
	lockstep.order_build([hands[1]], &"hut", Vector3(10.2, 0, 15.9))
	lockstep.order_produce(hut, &"boots")
	lockstep.order_produce(hut, &"hand")
	lockstep.order_build([hands[1]], &"hut", Vector3(5, 0, 10), true)
	lockstep.order_stop(lockstep.get_units(1))
	lockstep.step(400)
	equal(refusals.map(func(event): return event.text), ["too-costly", "not-yours"])
	equal(done.map(func(event): return event.subject), [&"hut", &"hand"])
	equal(done[0].position, lockstep.get_building_position(&"hut", Vector3(10.2, 0, 15.9)))
	equal(done[0].position, Vector3(10, 0, 16))
	equal([lockstep.get_unit(hands[0]).armor, lockstep.get_product(&"boots").refusal], [2, "known"])
	check(lockstep.get_side(0).gathered[0] >= 15)
	var alarms := record(lockstep.attacked)
	lockstep.order_attack_move(lockstep.get_units(0, &"hand"), Vector3(50, 0, 50))
	lockstep.step(1500)
	equal([lockstep.winning_team, alarms[0].player], [0, 1])


func test_the_built_in_field_has_a_designers_deposits_and_owners_are_sorted_apart():
	var setup := game()
	setup.map = null
	var lockstep := started(setup)
	equal(lockstep.get_units(-1, &"seam").size(), 8)
	var hands := [lockstep.get_units(0, &"hand"), lockstep.get_units(1, &"hand")]
	equal(Array(lockstep.sort_by_type(hands[1] + hands[0])), hands)
	check(not lockstep.has_room(&"hand", Vector3(20, 0, 20)), "a unit is no building")
	expect_error("players[0] is empty")
	setup.players = [null, FlankBattlePlayer.new()]


func test_under_fog_an_outline_shows_the_buildings_that_are_remembered_and_no_others():
	var spot := Vector3(30, 0, 30)
	for was_seen in [true, false]:
		var setup := game()
		setup.rules.unit_types[0].attack = 0
		var spawn := {subject = &"hut", player = 1, cell = Vector2i(30, 30), amount = 1}
		var trigger := {
			start_seconds = 1.0 if was_seen else 45.0, actions = [made("FlankTriggerAction", spawn)]
		}
		setup.triggers = [made("FlankTrigger", trigger)]
		var lockstep := started(setup)
		var scout := lockstep.get_units(0, &"hand").slice(0, 1)
		for goal in [spot - Vector3(4, 0, 0), Vector3(10, 0, 14)]:
			lockstep.order_move(scout, goal)
			lockstep.step(25 * 25)
		equal(lockstep.get_units(1, &"hut").size(), 2)
		equal(lockstep.get_sight(spot), FlankLockstep.SIGHT_EXPLORED)
		equal(lockstep.has_room(&"hut", spot), not was_seen)


func test_the_guides_foreman_puts_a_new_worker_to_work():
	var lockstep := started(game())
	var foreman := preload("foreman.gd").new()
	foreman.lockstep = lockstep
	foreman.worker = &"hand"
	add_child(foreman)
	lockstep.order_produce(lockstep.get_units(0, &"hut"), &"hand")
	lockstep.step(600)
	check(lockstep.get_side(0).gathered[0] > 0)


func test_triggers_spawn_waves_that_can_be_survived():
	var setup := game()
	setup.players[1].control = FlankBattlePlayer.CONTROL_WAVES
	setup.players[1].faction = &"nobody"
	setup.rules.factions.append(made("FlankFaction", {faction_name = &"nobody"}))
	var spawn := {player = 1, subject = &"hand", cell = Vector2i(40, 40)}
	var remove := {kind = FlankTriggerAction.KIND_REMOVE, player = 1, radius = 99}
	var say := {kind = FlankTriggerAction.KIND_ANNOUNCE, text = "[b]Gone"}
	var near_base := {player = 1, condition = 1, cell = Vector2i(10, 10), radius = 12, repeats = 1}
	near_base.actions = [made("FlankTriggerAction", remove), made("FlankTriggerAction", say)]
	var waves := {repeats = 1, interval_seconds = 15.0}
	waves.actions = [made("FlankTriggerAction", spawn.merged({goal = Vector2i(10, 14)}))]
	setup.triggers = [made("FlankTrigger", waves), made("FlankTrigger", near_base)]
	var lockstep := started(setup)
	var said := record(lockstep.announced)
	lockstep.step(300)
	equal([said[0].text, lockstep.get_side(1).waves_left, lockstep.is_over], ["[b]Gone", 1, false])
	lockstep.step(400)
	equal([said.size(), lockstep.winning_team], [2, 0])


func test_bad_data_and_bad_calls_are_named_and_change_nothing():
	var lockstep := started(null)
	var before := lockstep.state_hash()
	var setups := [game(), game(), game()]
	setups[0].rules.technologies[0].requires = ["hut"]
	setups[0].rules.unit_types[1].requires = ["boots"]
	setups[1].rules.unit_types[0].produces = ["palace"]
	setups[2].map.starts[1] = Vector2i(63, 20)
	var calls := {
		"boots requires hut requires boots": lockstep.start_local.bind(setups[0]),
		'hand.produces is "palace"': lockstep.start_local.bind(setups[1]),
		"start of player 1 is (63, 20), inside a cliff": lockstep.start_local.bind(setups[2]),
		"ticks is -1": lockstep.step.bind(-1),
		"viewing_player is 2": lockstep.set_viewing_player.bind(2),
		"from is": lockstep.preview_path.bind(Vector3(NAN, 0, 0), Vector3.ZERO),
		'product is "palace"': lockstep.get_product.bind(&"palace"),
		"seek needs a replay": lockstep.seek.bind(5),
		"cannot be opened": lockstep.open_replay.bind("user://none.replay"),
		"not a Flank replay": lockstep.open_replay.bind("res://project.godot"),
		"role is 7": lockstep.join.bind("127.0.0.1", 7),
	}
	for message in calls:
		expect_error(message)
		calls[message].call()
		equal(lockstep.state_hash(), before, message)
	equal(lockstep.order_stop([1]), &"out-of-play")
	equal(
		[lockstep.get_unit(-1), lockstep.get_unit(1 << 40), lockstep.get_side(9)],
		[null, null, null]
	)


func test_a_replay_seeks_both_ways_and_a_damaged_one_is_refused():
	var lockstep := started(game())
	var hashes := []
	for part in 3:
		lockstep.order_move(lockstep.get_units(0), Vector3(30, 0, 10 + part * 9))
		lockstep.step(300)
		hashes.append(lockstep.state_hash())
	equal([lockstep.save_replay(REPLAY), lockstep.open_replay(REPLAY)], [OK, OK])
	equal([lockstep.tick, lockstep.replay_span], [0, Vector2i(0, 900)])
	for part in [2, 0, 1]:
		lockstep.seek(300 + part * 300)
		equal(lockstep.state_hash(), hashes[part])
	lockstep.auto_step = true
	lockstep.speed = 16.0
	await frames(120)
	equal([lockstep.state_hash(), lockstep.get_replay_mismatch()], [hashes[2], -1])
	var bytes := FileAccess.get_file_as_bytes(REPLAY)
	bytes[99] ^= 1
	FileAccess.open(REPLAY, FileAccess.WRITE).store_buffer(bytes)
	expect_error("a.replay: the data is damaged")
	equal([lockstep.open_replay(REPLAY), lockstep.tick], [ERR_FILE_CORRUPT, 900])


func test_it_starts_by_itself_keeps_time_pauses_and_can_be_freed_in_a_signal():
	var lockstep: FlankLockstep = made("FlankLockstep", {setup = game()})
	add_child(lockstep)
	await frames(120)
	near(lockstep.tick, 50, 2)
	lockstep.paused = true
	var tick := lockstep.tick
	await frames(20)
	equal([lockstep.tick, lockstep.status], [tick, FlankLockstep.STATUS_PAUSED])
	check(Performance.get_custom_monitor("Flank RTS/tick_ms") > 0)
	lockstep.player_defeated.connect(func(_event): lockstep.queue_free())
	lockstep.order_resign()
	lockstep.paused = false
	await frames(20)
	check(not is_instance_valid(lockstep))


func test_the_view_glides_between_ticks_and_hides_what_the_fog_does():
	var lockstep := started(game())
	var view := FlankBattleView.new()
	lockstep.add_child(view)
	var hand := lockstep.get_units(0, &"hand")[0]
	var enemy := lockstep.get_units(1, &"hut")[0]
	lockstep.order_move([hand], Vector3(46, 0, 46))
	lockstep.step(50)
	lockstep.auto_step = true
	await frames(4)
	for frame in 10:
		var before := view.get_drawn_position(hand)
		await frames(1)
		near(view.get_drawn_position(hand).distance_to(before), 4.0 / 60.0, 0.005)
	view.selection = [enemy, hand, -7]
	equal([view.selection, _drawn(view, "hut")], [[hand], 1])
	equal(view.get_fog_texture().get_size(), Vector2(64, 64))
	lockstep.step(400)
	await frames(1)
	equal([view.selection.size(), _drawn(view, "hut"), _drawn(view, "hand")], [2, 2, 4])
	lockstep.order_move([hand], Vector3(10, 0, 14))
	lockstep.step(400)
	await frames(1)
	equal([_drawn(view, "hut"), _drawn(view, "hand")], [2, 2], "a building is remembered")
	var places := [Vector3(10, 0, 10), Vector3(50, 0, 50), Vector3(55, 0, 5)]
	equal(places.map(lockstep.get_sight), [2, 1, 0])


func test_a_scene_is_baked_and_a_start_in_a_cliff_is_named():
	var baker: FlankMapBaker = made("FlankMapBaker", {name = "Yard", size = Vector2i(16, 12)})
	var wall := _slab(baker, Vector3(8.5, 1, 6), Vector3(0.05, 2, 4))
	_slab(baker, Vector3(7, -0.5, 6), Vector3(14, 1, 12))
	_slab(baker, Vector3(2.5, -0.48, 6), Vector3(1, 1, 12)).set_meta(&"flank_surface", &"road")
	_slab(baker, Vector3(4.5, -0.48, 6), Vector3(1, 1, 12)).set_meta(&"flank_surface", &"water")
	var start: Node3D = made(
		"FlankMapMarker", {name = "Home", player = 0, position = Vector3(6, 0, 3)}
	)
	baker.add_child(start)
	baker.add_child(made("FlankMapMarker", {unit_type = &"seam", position = Vector3(11.5, 0, 8)}))
	add_child(baker)
	var map := baker.bake()
	equal(map.terrain.slice(80, 96), [0, 0, 2, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 1])
	equal(
		[map.map_name, map.starts, map.placements[0].cell],
		["Yard", [Vector2i(6, 3)], Vector2i(11, 8)]
	)
	start.position = wall.position
	expect_error("the marker Home is at (8, 6), inside a cliff")
	equal(baker.bake(), null)


func _drawn(view: FlankBattleView, layer: String) -> int:
	return view.get_node("Layers/" + layer).multimesh.visible_instance_count


func _slab(parent: Node, at: Vector3, size: Vector3) -> Node3D:
	var body: Node3D = made("StaticBody3D", {position = at})
	body.add_child(made("CollisionShape3D", {shape = made("BoxShape3D", {size = size})}))
	parent.add_child(body)
	return body
