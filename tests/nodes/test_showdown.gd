extends "tactics_case.gd"
## FlankShowdown and FlankPreview.


func attacks(count: int) -> Array:
	return range(count).map(
		func(i):
			return order(
				member(Vector3(i * 3, 0, 8)), FlankOrder.KIND_ATTACK, target(Vector3(i * 3, 0, 0))
			)
	)


func test_the_world_runs_at_an_eighth_and_does_not_stop() -> void:
	var changes := record(showdown.active_changed)
	world.auto_step = true
	showdown.active = true
	await frames(1)
	var start := world.tick
	await frames(80)
	near(world.tick - start, 10, 1)
	showdown.active = false
	equal(
		changes.map(func(change): return [change.active, change.speed]),
		[[true, 0.125], [false, 1.0]]
	)


func test_every_way_out_restores_the_time_scale_that_there_was() -> void:
	Engine.time_scale = 0.5
	var shots := attacks(3)
	var calm := world.save_state()
	var ways_out := [
		func(): showdown.active = false,
		showdown.trigger,
		func(): world.load_state(calm),
		func():
			shots[0].target.apply_damage(1000)
			showdown.trigger(),
		func(): remove_child(showdown),
		func(): shots[0].actor.free(),
	]
	var reasons := []
	for way_out in ways_out:
		world.load_state(calm)
		showdown.active = true
		equal([showdown.queue(shots[0]), Engine.time_scale], [&"", 0.0625])
		way_out.call()
		run(0.5)
		equal([showdown.active, Engine.time_scale], [false, 0.5])
		reasons.append(shots[0].reason)
		if showdown.get_parent() == null:
			add_child(showdown)
	equal(reasons, [&"cancelled", &"", &"cancelled", &"no-target", &"cancelled", &"cancelled"])
	Engine.time_scale = 1.0


func test_a_shot_waits_for_a_coin_that_is_queued_after_it() -> void:
	var shot: FlankOrder = attacks(1)[0]
	var coin := order(
		member(Vector3(5, 0, 8)), FlankOrder.KIND_DISTRACTION, Vector3.RIGHT * 5, &"coin"
	)
	shot.add_dependency(coin)
	showdown.queue(shot)
	equal(showdown.preview().get_reason(shot), &"missing-dependency")
	showdown.queue(coin)
	equal([showdown.preview().ordered, shot.get_dependencies()], [[coin, shot], [coin]])
	var started := record(party.order_started)
	var finishes := record(showdown.finished)
	showdown.trigger()
	run(1.0)
	equal([started.map(func(event): return event.order), finishes.size()], [[coin, shot], 1])


func test_a_cycle_is_blocked_and_holds_nothing_alive() -> void:
	var shots := attacks(3)
	shots.map(showdown.queue)
	shots[0].add_dependency(shots[1])
	shots[1].add_dependency(shots[0])
	equal([showdown.preview().blocked, showdown.preview().ordered], [shots.slice(0, 2), [shots[2]]])
	showdown.trigger()
	run(0.5)
	equal(shots.map(func(shot): return shot.reason), [&"cycle", &"cycle", &""])
	var weak: WeakRef = weakref(shots[0])
	shots.clear()
	equal(weak.get_ref(), null)


func test_a_preview_spread_over_frames_is_what_happens_and_signals_nothing() -> void:
	var shot: FlankOrder = attacks(1)[0]
	var witness: FlankActor = guard(Vector3(0, 0, 4) + Vector3.RIGHT * 3).get_parent()
	var walk := order(member(Vector3(30, 0, 0)), FlankOrder.KIND_MOVE, Vector3(30, 0, 5))
	[shot, walk].map(showdown.queue)
	var deaths := record(shot.target.died)
	var before := world.state_hash()
	var preview := showdown.preview(0)
	while not preview.is_finished:
		preview.advance(20)
		await frames(1)
	equal([world.state_hash(), deaths, preview.is_exact], [before, [], true])
	equal([preview.falls[0].actor, preview.falls[0].attacker], [shot.target, shot.actor])
	check(
		preview.notices.any(
			func(notice): return notice.watcher == witness and notice.subject == shot.target
		)
	)
	near(preview.get_trail(walk.actor)[-1], walk.position, 0.4)
	var alarms := []
	world.alarm_raised.connect(func(_incident): alarms.append(world.tick / 60.0))
	showdown.trigger()
	run(preview.seconds)
	near(alarms[0], preview.alarm_seconds, 0.001)
	near(witness.position, preview.get_trail(witness)[-1], 0.26)


func test_a_preview_says_when_godot_moves_a_part_of_the_level() -> void:
	var crate := solid(AnimatableBody3D.new(), box(Vector3.ONE), Vector3(9, 1, 9))
	crate.sync_to_physics = false
	run(0.1)
	check(showdown.preview().is_exact)
	crate.position.x += 1.0
	check(not showdown.preview().is_exact)


func test_watching_shows_it_again_and_leaves_the_game_as_it_was() -> void:
	var shot: FlankOrder = attacks(1)[0]
	var victim := shot.target
	equal(showdown.watch(), &"no-recording")
	[shot, order(shot.actor, FlankOrder.KIND_MOVE, Vector3(4, 0, 8))].map(showdown.queue)
	showdown.trigger()
	run(5.0)
	var before := world.state_hash()
	var signals := (
		[
			shot.actor.weapon.fired,
			victim.died,
			shot.actor.weapon.hit_confirmed,
			showdown.watch_ended
		]
		. map(record)
	)
	equal([showdown.watch(), victim.is_alive(), shot.actor.position.x], [&"", true, 0.0])
	run(2.0)
	check(showdown.is_watching and not victim.is_alive() and shot.actor.position.x > 3.0)
	while showdown.is_watching:
		world.step()
	equal(signals.map(len), [1, 0, 0, 1])
	equal(world.state_hash(), before)


func test_the_level_can_change_while_a_recording_is_watched() -> void:
	var shot: FlankOrder = attacks(1)[0]
	showdown.queue(shot)
	showdown.trigger()
	run(3.0)
	showdown.watch()
	block(Vector3(20, 1, 0), Vector3.ONE * 2)
	run(0.1)
	var late := soldier(Vector3(9, 0, 9))
	run(0.1)
	equal(
		[showdown.is_watching, late.is_alive(), shot.target.is_alive(), world.tick],
		[false, true, false, 186]
	)
	check(blocks(Vector3(20, 1, 0)))


func test_the_guides_ambush_fires() -> void:
	var planner: Node = with(preload("ambush.gd").new(), {showdown = showdown})
	var victim: FlankActor = guard().get_parent()
	planner.ambush(member(Vector3(2, 0, 8)), member(Vector3(-2, 0, 8)), victim)
	run(2.0)
	check(not victim.is_alive())


func test_a_looping_replay_gives_way_to_an_order_and_an_empty_trigger_finishes_nothing() -> void:
	var shot: FlankOrder = attacks(1)[0]
	var finishes := record(showdown.finished)
	showdown.trigger()
	showdown.queue(shot)
	expect_error("the order is queued")
	shot.target = null
	showdown.trigger()
	run(3.0)
	showdown.watch_ended.connect(showdown.watch)
	showdown.watch()
	run(5.0)
	check(showdown.is_watching)
	party.queue(order(shot.actor, FlankOrder.KIND_MOVE, Vector3(3, 0, 8)))
	run(2.0)
	equal([showdown.is_watching, finishes.size(), shot.actor.position.x > 2.5], [false, 1, true])


func test_a_time_scale_and_a_pause_of_the_games_own_stay() -> void:
	showdown.active = true
	Engine.time_scale = 2.0
	showdown.active = false
	get_tree().paused = true
	party.is_paused = false
	equal([Engine.time_scale, get_tree().paused], [2.0, true])
	Engine.time_scale = 1.0
	get_tree().paused = false
