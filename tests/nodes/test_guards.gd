extends "stealth_case.gd"

const Sentry := preload("res://tests/nodes/tree_sentry.gd")


func test_a_guard_patrols_around_a_wall_investigates_and_returns():
	block(Vector3(0, 1, -4), Vector3(6, 2, 1))
	var brain := guard(Vector3.ZERO, {route = route([Vector3.ZERO, Vector3(0, 0, -8)])})
	var duties := record(brain.duty_changed)
	var furthest := 0.0
	for i in 100:
		run(0.2)
		furthest = minf(furthest, brain.get_parent().simulated_position.z)
	near(furthest, -8.0, 0.5)
	world.make_noise(Vector3(8, 0, -4), 40.0)
	run(25.0)
	var expected := [FlankGuard.DUTY_INVESTIGATE, FlankGuard.DUTY_RETURN, FlankGuard.DUTY_ROUTINE]
	equal(duties.map(func(change): return change.state), expected)


func test_a_guard_raises_the_alarm_and_shoots():
	guard()
	var thief: FlankActor = spy(Vector3(0, 0, -6)).get_parent()
	var alarms := record(world.alarm_raised)
	run(10.0)
	equal([alarms.size(), world.is_alarm_on(1)], [1, true])
	check(thief.health < 100.0)


func test_a_guard_on_a_plain_character_says_where_to_walk():
	var body := plain_body(Vector3.ZERO)
	var round := route([Vector3(6, 0, 0)])
	var brain := with(FlankGuard.new(), {route = round}, watcher(Vector3.ZERO, body).get_parent())
	for tick in 400:
		body.position += brain.move_direction * 2.0 / 60.0
		world.step(1)
	near(body.position, Vector3(6, 0, 0), 0.5)


func test_a_guard_opens_a_door_unless_it_is_locked():
	for side in [-1, 1]:
		block(Vector3(side * 50.7, 1.5, -3), Vector3(100, 3, 0.3))
	var door := FlankMover.new()
	block(Vector3(0, 1.2, 0), Vector3(1.4, 2.4, 0.1), door)
	with(door, {mode = FlankMover.MODE_DOOR, position = Vector3(0, 0, -3), starts_locked = true})
	var brain := guard(Vector3.ZERO, {is_autonomous = false})
	var arrivals := record(brain.arrived)
	for is_locked in [true, false]:
		door.set_locked(is_locked)
		brain.move_to(Vector3(3, 0, -7))
		run(12.0)
	equal(arrivals.map(func(arrival): return arrival.succeeded), [false, true])
	near(brain.get_parent().simulated_position, Vector3(3, 0, -7), 0.5)


func test_the_guides_behaviour_tree_chases_looks_and_goes_home():
	var brain := guard(Vector3.ZERO, {is_autonomous = false})
	var actor: FlankActor = brain.get_parent()
	var tree := with(Sentry.new(), {}, actor)
	var play := func(seconds):
		for i in seconds * 10:
			tree.think()
			run(0.1)
	world.make_noise(Vector3(4, 0, 0), 20.0)
	play.call(3)
	near(actor.simulated_position, Vector3(4, 0, 0), 1.0)
	play.call(10)
	near(actor.simulated_position, Vector3.ZERO, 1.0)
	var thief := actor_with([], actor.to_global(Vector3(0, 0, -6)))
	play.call(8)
	check(not thief.is_alive())


func test_a_schedule_signals_its_entries_and_branches():
	var day := with(FlankSchedule.new(), {})
	with(FlankAppointment.new(), {seconds = 4.0, task = FlankAppointment.TASK_SIT}, day)
	var verb := {task = FlankAppointment.TASK_CUSTOM, verb = &"toast", branch = &"speech"}
	var toast := with(FlankAppointment.new(), verb.merged({position = Vector3(3, 0, 0)}), day)
	toast.seconds = 8.0
	var brain := guard(Vector3.ZERO, {schedule = day})
	var began := record(brain.appointment_began)
	run(1.0)
	equal(brain.task, FlankAppointment.TASK_SIT)
	world.announce(&"speech")
	run(6.0)
	equal([began[-1].other, began[-1].label], [toast, "toast"])
	near(brain.get_parent().simulated_position, toast.position, 0.5)


func test_a_crowd_is_drawn_in_one_batch_and_flees_by_its_exit():
	var exit := with(FlankExit.new(), {position = Vector3(20, 0, 0), capacity = 25})
	var crowd := with(FlankCrowd.new(), {count = 30})
	run(0.5)
	await frames(2)
	var batch: MultiMesh = crowd.get_child(0, true).multimesh
	equal([crowd.get_positions().size(), batch.visible_instance_count], [30, 30])
	check(batch.mesh != null)
	world.start_panic(Vector3.ZERO)
	run(15.0)
	await frames(2)
	equal([exit.departures, batch.visible_instance_count], [25, 5])
	equal(crowd.get_activities().count(FlankCrowd.ACTIVITY_COWERING), 5)


func test_what_cannot_work_is_named_and_nothing_hangs():
	guard(Vector3.ZERO, {}).get_parent().name = "Idler"
	guard(Vector3(5, 0, 0), {route = route([Vector3(5, 0, 0), Vector3(300, 0, 0)])})
	var day := with(FlankSchedule.new(), {name = "Instant"})
	with(FlankAppointment.new(), {seconds = 0.0}, day)
	var paths: Array[NodePath] = [day.get_path()]
	with(FlankCrowd.new(), {name = "Trapped", schedules = paths})
	var names := ["Idler", "Round/Stop2", "Instant", "Trapped"]
	names.map(expect_warning)
	run(5.0)
	var warnings := Array(world.get_stealth_warnings())
	equal(warnings.size(), 4)
	for named in names:
		check(warnings.any(func(text): return named in text), "%s in %s" % [named, warnings])
