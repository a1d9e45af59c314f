extends "depot_case.gd"
## Saves across processes.

const Process := preload("depot_process.gd")


func arguments(job: String) -> PackedStringArray:
	var project := ProjectSettings.globalize_path("res://")
	return [
		"--headless",
		"--path",
		project,
		"-s",
		"res://tests/demo/depot_process.gd",
		"--",
		folder.get_current_dir(),
		job
	]


func plays_on_alike() -> void:
	equal(level.saves.quick_save(), OK)
	var output := []
	OS.execute(OS.get_executable_path(), arguments("play"), output, true)
	check("hashes %s" % [Process.play_on(level)] in output[0], output[0])


func test_a_save_while_a_showdown_is_planned_or_fires_plays_on_alike_in_a_new_process() -> void:
	await open_in_the_yard()
	var start := world.save_state()
	for fires in [false, true]:
		world.load_state(start)
		showdown.active = true
		plan().map(showdown.queue)
		if fires:
			showdown.trigger()
			await wait(0.8)
			check(showdown.is_firing)
		await plays_on_alike()
		equal(level.guards_left(), 0)


func test_a_save_in_a_fight_plays_on_alike_in_a_new_process() -> void:
	await open()
	var wounds := record(who("Scout").damaged)
	who("Scout").teleport(Vector3(0, 0, 21))
	for i in 100:
		if wounds.is_empty():
			await wait(0.1)
	check(not wounds.is_empty())
	party.queue(order("Scout", FlankOrder.KIND_ATTACK, "Gatekeeper"))
	await plays_on_alike()


func test_killing_a_process_while_it_saves_leaves_the_earlier_save_whole() -> void:
	await open()
	var is_written := func(file): return file.ends_with(".tmp")
	var was_cut_short := false
	level.saves.quick_save()
	for attempt in 12:
		var pipes := OS.execute_with_pipe(OS.get_executable_path(), arguments("save"))
		var child: int = pipes.pid
		while OS.is_process_running(child) and not Array(folder.get_files()).any(is_written):
			OS.delay_usec(100)
		OS.kill(child)
		equal(level.saves.quick_load(), OK)
		was_cut_short = Array(folder.get_files()).any(is_written)
		if was_cut_short:
			break
	check(was_cut_short, "a kill fell inside a write")
	level.saves.quick_save()
	equal(folder.get_files(), ["quick.flanksave"])


func test_a_save_that_has_its_progress_in_its_data_opens_at_the_same_step() -> void:
	await open()
	var mission: Node = level.mission
	for milestones in [{&"reached_yard": true}, {&"payroll": true, &"noticed": true}]:
		level.saves.data = milestones.duplicate()
		equal([level.saves.save_slot("old"), level.saves.load_slot("old")], [OK, OK])
		await wait(0.1)
		equal(mission.get_node("Steps/Yard").status, FlankObjective.STATUS_DONE)
		equal(mission.get_report().succeeded, &"payroll" in milestones)
		equal(mission.get_flag(&"noticed"), int(&"noticed" in milestones))
	equal(level.saves.get_slots(), ["old"])
