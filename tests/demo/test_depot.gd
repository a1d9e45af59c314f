extends "depot_case.gd"
## Play-throughs of the depot.


func go(places: Dictionary, verb := &"") -> void:
	var moves := places.keys().map(
		func(called): return order(called, FlankOrder.KIND_MOVE, places[called], verb)
	)
	await run(moves)
	equal(moves.map(func(move): return move.reason).filter(func(reason): return reason), [])


func test_it_is_won_unseen_from_the_start_by_orders_and_one_showdown() -> void:
	await open()
	await go({Scout = Vector3(-12, 0, 36), Marksman = Vector3(10, 0, 36)})
	while who("Rounder").position.x < 16.0:
		await wait(0.2)
	await run([order("Marksman", FlankOrder.KIND_ATTACK, "Rounder")])
	await run([order("Scout", FlankOrder.KIND_ATTACK, "Gatekeeper")])
	var gate := {}
	for called in POSTS:
		gate[called] = Vector3(signf(POSTS[called].x) * (2.0 + gate.size() * 0.8), 0, 11.5)
	await go(gate)
	await go({Scout = Vector3(-10.5, 0, 10.5), Marksman = Vector3(10.5, 0, 10.5)})
	await go(POSTS, &"sneak")
	equal(level.saves.get_slots(), ["checkpoint"])

	showdown.active = true
	equal(plan().map(showdown.queue), [&"", &"", &"", &""])
	var preview := showdown.preview()
	equal([preview.falls.size(), preview.alarm_seconds, preview.is_exact], [4, -1.0, true])
	showdown.trigger()
	await wait(3.0)
	await go({Charmer = Vector3(0.5, 0, 1)})
	await frames(2)
	equal([level.guards_left(), level.mission.get_report().succeeded, alarms], [0, true, []])


func test_the_same_orders_one_at_a_time_raise_the_alarm_whichever_is_first() -> void:
	await open_in_the_yard()
	var start := world.save_state()
	for first in 4:
		world.load_state(start)
		alarms.clear()
		var orders := plan()
		await run([orders[first]])
		equal(orders[first].status, FlankOrder.STATUS_DONE)
		await run([orders[(first + 1) % 4]])
		equal(alarms.size(), 1)


func test_a_plan_of_three_is_foreseen_to_raise_the_alarm() -> void:
	await open_in_the_yard()
	plan().slice(0, 3).map(showdown.queue)
	var finds := showdown.preview().notices.filter(func(notice): return notice.label == &"body")
	equal(finds[0].watcher, who("Corporal"))


func test_two_players_plan_one_showdown_in_turn() -> void:
	await open_in_the_yard()
	level.set_hot_seat(true)
	showdown.active = true
	var orders := plan()
	equal(orders.map(showdown.queue), [&"", &"not-your-turn", &"", &"not-your-turn"])
	party.pass_turn()
	equal([orders[1], orders[3]].map(showdown.queue), [&"", &""])
	showdown.trigger()
	await wait(3.0)
	equal([level.guards_left(), alarms], [0, []])


func test_a_change_of_scene_in_mid_showdown_restores_time_and_sound() -> void:
	await open_in_the_yard()
	showdown.active = true
	party.is_paused = true
	var orders := plan()
	orders.map(showdown.queue)
	var preview := showdown.preview(3)
	await frames(2)
	check(AudioServer.playback_speed_scale < 1.0)
	level.queue_free()
	await frames(2)
	preview.advance(10)
	equal(
		[Engine.time_scale, AudioServer.playback_speed_scale, get_tree().paused], [1.0, 1.0, false]
	)
	equal([orders[0].reason, preview.is_finished], [&"cancelled", true])
