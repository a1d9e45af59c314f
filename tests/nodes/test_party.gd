extends "tactics_case.gd"
## FlankParty, FlankOrder, FlankSpecialist and FlankVerb.

const DART := preload("res://scenes/depot/dart.tres")


func test_a_seventh_member_and_a_third_order_are_refused() -> void:
	var members := range(6).map(func(i): return member(Vector3.RIGHT * i * 2))
	equal(party.add_member(soldier(Vector3.BACK * 5)), &"party-full")
	equal([party.get_members(), party.focus], [members, members[0]])
	var moves := [3, 6, 9].map(
		func(z): return order(members[0], FlankOrder.KIND_MOVE, Vector3.FORWARD * z)
	)
	var ended := record(party.order_ended)
	equal(moves.map(party.queue), [&"", &"", &"queue-full"])
	equal(party.queue(moves[0]), &"already-queued")
	run(0.2)
	equal(
		moves.map(func(move): return move.status),
		[FlankOrder.STATUS_RUNNING, FlankOrder.STATUS_WAITING, FlankOrder.STATUS_NEW]
	)
	run(3.0)
	equal(
		ended.map(func(event): return [event.order, event.reason]),
		[[moves[0], &""], [moves[1], &""]]
	)
	near(members[0].position, Vector3.FORWARD * 6, 0.3)


func test_children_join_for_their_players_and_take_turns() -> void:
	party.free()
	party = FlankParty.new()
	var members := [0, 1].map(
		func(i): return actor_with([FlankSpecialist.new()], Vector3.RIGHT * i, party)
	)
	members[1].get_node("Specialist").player = 1
	add_child(party)
	var changes := record(party.focus_changed)
	equal(party.check(order(members[1], FlankOrder.KIND_MOVE, Vector3.ZERO)), &"not-your-turn")
	party.pass_turn()
	equal([party.player, party.get_commanded(), changes[0].actor], [1, [members[1]], members[1]])
	expect_error("focus is refused: not-your-turn")
	party.focus = members[0]


func test_a_coin_flies_turns_a_guard_and_cools_down() -> void:
	var thrower := member(Vector3(0, 0, 8))
	var sentry := guard()
	var landed := record(party.verb_landed)
	equal(party.queue(order(thrower, FlankOrder.KIND_DISTRACTION, Vector3.RIGHT * 4, &"coin")), &"")
	run(0.3)
	check(party.get_lures()[0].position.y > 1.0 and not party.get_lures()[0].has_landed)
	run(1.5)
	equal(
		[landed[0].label, landed[0].position, sentry.duty],
		[&"coin", Vector3.RIGHT * 4, FlankGuard.DUTY_DISTRACTED]
	)
	near(sentry.get_parent().look_angles.x, -90.0, 2.0)
	var skills: FlankSpecialist = thrower.get_node("Specialist")
	near(skills.get_cooldown(&"coin"), 2.35, 0.05)
	equal([skills.get_charges(&"coin"), skills.get_charges(&"perfume")], [-1, 2])


func test_the_presets_are_the_built_in_verbs() -> void:
	for verb in with(FlankSpecialist.new(), {}, soldier()).list_verbs():
		var preset := load("res://addons/flank/presets/verbs/%s.tres" % verb.verb_name)
		for property in ClassDB.class_get_property_list("FlankVerb", true):
			equal(preset.get(property.name), verb.get(property.name), property.name)


func test_a_scripts_own_verb_and_kind_run_live_and_in_a_preview() -> void:
	var dart: FlankVerb = DART.duplicate()
	dart.order_kind = FlankOrder.KIND_CUSTOM + 2
	var tinker := member(Vector3(0, 0, 6), [dart])
	var victim: FlankActor = guard().get_parent()
	var cues := record(world.cue_raised)
	equal(showdown.queue(order(tinker, FlankOrder.KIND_CUSTOM, victim)), &"unknown-verb")
	equal(showdown.queue(order(tinker, dart.order_kind, victim)), &"")
	var before := world.state_hash()
	var fall := showdown.preview().falls[0]
	equal([fall.actor, fall.is_dead, cues, world.state_hash()], [victim, false, [], before])
	showdown.trigger()
	run(0.5)
	equal([victim.is_unconscious(), cues.size()], [true, 1])


func test_losing_a_member_fails_the_mission_unless_they_were_let_go() -> void:
	var members := [member(Vector3.ZERO), member(Vector3.RIGHT * 2)]
	var failures := record(party.mission_failed)
	party.remove_member(members[0])
	members[0].free()
	run(0.1)
	check(not party.has_failed)
	members[1].apply_damage(1000)
	run(0.1)
	equal([party.has_failed, failures.size(), failures[0].actor], [true, 1, members[1]])


func test_orders_are_queued_in_a_pause_which_ends_with_the_party() -> void:
	var runner := member(Vector3.ZERO)
	world.auto_step = true
	process_mode = PROCESS_MODE_PAUSABLE
	party.is_paused = true
	equal(party.queue(order(runner, FlankOrder.KIND_MOVE, Vector3.RIGHT * 3)), &"")
	await frames(10)
	equal([world.tick, party.is_paused], [0, true])
	party.free()
	await frames(30)
	check(runner.position.x > 1.0)


func test_bad_orders_are_named() -> void:
	var runner := member(Vector3.ZERO)
	var move := order(runner, FlankOrder.KIND_MOVE, Vector3.RIGHT)
	for words in ["position", "kind", "a FlankOrder"]:
		expect_error(words)
	move.position = Vector3(NAN, 0, 0)
	move.kind = -1
	move.add_dependency(null)
	equal([move.position, move.kind, party.queue(null)], [Vector3.RIGHT, 0, &"invalid"])
	var gone := target(Vector3.FORWARD * 4)
	var attack := order(runner, FlankOrder.KIND_ATTACK, gone)
	gone.free()
	equal([party.queue(attack), party.queue(FlankOrder.new())], [&"no-target", &"no-actor"])
