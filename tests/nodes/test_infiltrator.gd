extends "stealth_case.gd"


func test_a_uniform_is_taken_from_a_guard_who_is_down_dragged_and_hidden():
	var victim: FlankActor = guard().get_parent()
	victim.disguise = FlankDisguise.new()
	victim.disguise.allowed_zones = ["wing"]
	with(FlankZone.new(), {zone_name = &"wing", size = Vector3(20, 3, 20)})
	var chest := with(FlankHidingPlace.new(), {position = Vector3(0, 0, 1.5)})
	var thief := spy(Vector3(0, 0, 1.2))
	var starts := record(thief.takedown_started)
	var reasons := []
	for act in [thief.take_down, thief.drag_body, thief.hide_body, thief.take_disguise]:
		reasons.append(thief.check(FlankInfiltrator.ACT_TAKE_DISGUISE))
		act.call()
		run(3.5)
	equal(reasons, ["not-down", "not-dragged", "not-hidden", ""])
	equal([starts[0].victim, starts[0].takedown_name, thief.marks], [victim, "choke", 1])
	equal([victim.is_unconscious(), victim.visible, chest.body_count], [true, false, 1])
	equal([thief.get_parent().get_worn_disguise(), thief.is_trespassing], ["uniform", false])
	thief.holster()
	run(0.1)
	near(thief.suspicion_scale, 0.1725, 0.0001)


func test_marked_guards_fall_at_once():
	var thief := spy(Vector3(0, 0, 8))
	thief.starting_marks = 2
	var victims := [guard(Vector3(-3, 0, 0)).get_parent(), guard(Vector3(3, 0, 0)).get_parent()]
	for victim in victims:
		thief.get_parent().aim_at(victim.position + Vector3.UP)
		thief.mark()
		run(0.1)
	equal(thief.get_marked(), victims)
	thief.execute()
	run(0.1)
	equal([victims[0].is_alive(), victims[1].is_alive(), thief.marks], [false, false, 0])


func test_a_load_brings_back_lamps_bodies_minds_and_the_crowd():
	var light := lamp(Vector3(0, 3, -6))
	with(FlankExit.new(), {position = Vector3(30, 0, 0)})
	with(FlankCrowd.new(), {position = Vector3(0, 0, -14), count = 20})
	var victim: FlankActor = guard().get_parent()
	spy(Vector3(0, 0, -6))
	run(1.0)
	var saved := world.save_state()
	var suspicion: float = victim.get_node("Perception").suspicion
	run(4.0)
	var later := world.state_hash()
	light.is_on = false
	victim.knock_out()
	equal(world.load_state(saved), OK)
	equal([light.get_parent().visible, victim.is_unconscious()], [true, false])
	equal(victim.get_node("Perception").suspicion, suspicion)
	run(4.0)
	equal(world.state_hash(), later)
