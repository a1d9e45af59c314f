extends "tactics_case.gd"
## FlankSaves.

var saves: FlankSaves
var _folder := DirAccess.create_temp("flank_saves")


func _ready():
	super()
	saves = with(FlankSaves.new(), {folder = _folder.get_current_dir(), level_name = "yard"})


func file(slot: String) -> String:
	return saves.folder.path_join(slot + ".flanksave")


func test_a_quick_save_holds_the_plan_the_slow_motion_and_the_games_data() -> void:
	var shot := order(member(Vector3.BACK * 8), FlankOrder.KIND_ATTACK, target(Vector3.ZERO))
	var walk := order(member(Vector3.BACK * 12), FlankOrder.KIND_MOVE, Vector3.RIGHT * 4)
	shot.add_dependency(walk)
	showdown.active = true
	[shot, walk].map(showdown.queue)
	saves.saving.connect(func(event): saves.data = {slot = event.slot, loot = [Vector3.ONE]})
	equal([saves.quick_save(), saves.last_error], [OK, ""])
	showdown.trigger()
	run(5.0)
	var outcome := world.state_hash()
	saves.data.clear()
	equal(saves.quick_load(), OK)
	equal([saves.data, Engine.time_scale], [{slot = "quick", loot = [Vector3.ONE]}, 0.125])
	var plan := showdown.get_orders()
	equal([plan[0].target, plan[0].get_dependencies()], [shot.target, [plan[1]]])
	showdown.trigger()
	run(5.0)
	equal([world.state_hash(), plan[0].status], [outcome, FlankOrder.STATUS_DONE])


func test_a_truncated_altered_newer_or_foreign_save_is_refused_and_changes_nothing() -> void:
	var runner := member(Vector3.ZERO)
	saves.level_name = "cellar"
	saves.save_slot("foreign")
	saves.level_name = "yard"
	saves.quick_save()
	var good := FileAccess.get_file_as_bytes(file("quick"))
	var spoilt := {cut = good.slice(0, -40), altered = good.duplicate(), newer = good.duplicate()}
	spoilt.altered[200] ^= 1
	spoilt.newer[8] = 9
	for slot in spoilt:
		FileAccess.open(file(slot), FileAccess.WRITE).store_buffer(spoilt[slot])
	party.queue(order(runner, FlankOrder.KIND_MOVE, Vector3.RIGHT * 9))
	run(0.5)
	saves.data = {gold = 3}
	var before := world.state_hash()
	for row in [
		["cut", ERR_FILE_CORRUPT, "bytes long"],
		["altered", ERR_FILE_CORRUPT, "checksum"],
		["newer", ERR_FILE_UNRECOGNIZED, "format version 9"],
		["foreign", ERR_DOES_NOT_EXIST, "cellar"],
		["../quick", ERR_INVALID_PARAMETER, "a slot's name"],
	]:
		expect_error(row[2])
		equal(saves.load_slot(row[0]), row[1])
		check(row[2] in saves.last_error, saves.last_error)
	equal([saves.load_slot("none"), saves.get_level_of("foreign")], [ERR_FILE_NOT_FOUND, "cellar"])
	equal([world.state_hash(), saves.data], [before, {gold = 3}])


func test_data_that_a_file_cannot_hold_leaves_the_earlier_save() -> void:
	saves.data = {gold = 3}
	saves.save_checkpoint()
	saves.data = {bag = [1, self]}
	expect_error("data[bag][1] is an object")
	equal(saves.save_checkpoint(), ERR_INVALID_DATA)
	equal([saves.load_slot("checkpoint"), saves.data], [OK, {gold = 3}])


func test_it_saves_by_itself_each_minute_of_a_mission_that_has_not_failed() -> void:
	var runner := member(Vector3.ZERO)
	var counts := []
	var written := record(saves.saved)
	for seconds in [0, 59, 1, 30, 30]:
		run(seconds)
		await frames(1)
		await _finish_autosave()
		counts.append(written.size())
	runner.apply_damage(1000)
	run(61)
	await frames(1)
	equal([counts, written.size(), saves.get_slots()], [[0, 0, 1, 1, 2], 2, ["auto", "auto.2"]])


func test_neither_a_failed_mission_nor_a_handler_that_saves_again_replaces_a_save() -> void:
	var runner := member(Vector3.ZERO)
	saves.saved.connect(saves.quick_save.unbind(1))
	expect_error("asked for it again")
	equal(saves.quick_save(), OK)
	runner.apply_damage(1000)
	run(0.1)
	equal([saves.quick_save(), saves.quick_load(), party.has_failed], [ERR_SKIP, OK, false])


func _begin_autosave() -> void:
	run(saves.autosave_seconds)
	await frames(1)


## Listing the slots waits for the file, and the signal comes in the next frame.
func _finish_autosave() -> void:
	saves.get_slots()
	await frames(1)


func _autosave() -> void:
	await _begin_autosave()
	await _finish_autosave()


## Another FlankSaves is another playthrough, as when the level is opened again.
func _begin_game(level: String) -> void:
	saves.free()
	saves = with(FlankSaves.new(), {folder = _folder.get_current_dir(), level_name = level})
	saves.autosave_seconds = 1.0
	await frames(1)


func _marks() -> Array:
	var marks := []
	for slot in saves.get_slots():
		if saves.get_level_of(slot) == saves.level_name and saves.load_slot(slot) == OK:
			marks.append(saves.data.mark)
	marks.sort()
	return marks


func test_nothing_is_saved_by_itself_or_quickly_while_the_player_is_dead_or_gone() -> void:
	await _begin_game("yard")
	var player := actor_with([FlankPlayerInput.new()])
	var written := record(saves.saved)
	await _autosave()
	player.apply_damage(1000)
	await _autosave()
	equal([written.size(), saves.quick_save(), saves.save_checkpoint()], [1, ERR_SKIP, ERR_SKIP])
	equal([saves.load_slot(saves.get_slots()[0]), player.is_alive()], [OK, true])
	player.free()
	await _autosave()
	equal(written.size(), 1)


func test_an_autosave_holds_the_moment_in_which_it_began() -> void:
	await _begin_game("yard")
	var runner := soldier()
	runner.move_input = Vector2.UP
	var written := record(saves.saved)
	await _begin_autosave()
	var moment := world.state_hash()
	run(0.5)
	equal([saves.load_slot("auto"), world.state_hash(), written.size()], [OK, moment, 1])


func test_an_autosave_is_finished_when_its_node_leaves() -> void:
	await _begin_game("yard")
	saves.data = {mark = 7}
	await _begin_autosave()
	await _begin_game("yard")
	equal(_marks(), [7])


func test_an_autosave_that_cannot_be_written_names_the_cause() -> void:
	await _begin_game("yard")
	FileAccess.open(file("blocker"), FileAccess.WRITE).close()
	saves.folder = file("blocker").path_join("inside")
	var written := record(saves.saved)
	expect_error('the slot "auto" is not saved')
	await _autosave()
	equal([written.size(), "blocker" in saves.last_error], [0, true])


func test_the_latest_autosaves_are_kept() -> void:
	await _begin_game("yard")
	for mark in 5:
		saves.data = {mark = mark}
		await _autosave()
	equal([saves.get_slots(), _marks()], [["auto", "auto.2", "auto.3"], [2, 3, 4]])


func test_neither_another_level_nor_a_new_game_destroys_a_save() -> void:
	for row in [["yard", 10], ["cellar", 20], ["yard", 30], ["cellar", 40]]:
		await _begin_game(row[0])
		for step in 4:
			saves.data = {mark = row[1] + step}
			await _autosave()
			saves.quick_save()
	equal(saves.get_level_of(saves.get_slots()[0]), "cellar")
	await _begin_game("yard")
	equal([saves.quick_load(), saves.data], [OK, {mark = 33}])
	equal(_marks(), [13, 13, 33, 33])


func test_a_game_that_is_continued_writes_over_its_own_quick_save() -> void:
	saves.quick_save()
	await _begin_game("yard")
	equal([saves.quick_load(), saves.quick_save(), saves.get_slots()], [OK, OK, ["quick"]])


func test_a_slot_has_a_name_in_any_language() -> void:
	for slot in [
		"บันทึกที่ ๑", "खेल सहेजें", "می\u200cخواهم", "セーブ・１", "Léa's (2)", "😀".repeat(54)
	]:
		saves.data = {slot = slot}
		equal(saves.save_slot(slot), OK, slot)
		saves.data = {}
		equal([saves.load_slot(slot), saves.data], [OK, {slot = slot}])
		check(slot in saves.get_slots(), slot)
	equal([saves.save_slot("Cafe\u0301"), saves.load_slot("Caf\u00e9")], [OK, OK])
	expect_error("a slot's name")
	for slot in ["", "a/b", "a\\b", "..", "auto.2", "a\nb", "NUL", "com1", "x".repeat(65)]:
		equal(saves.save_slot(slot), ERR_INVALID_PARAMETER, slot)


func test_a_file_of_the_game_is_written_whole_or_the_error_is_returned() -> void:
	var path := saves.folder.path_join("notes")
	equal(FlankSaves.write_file(path, "one".to_utf8_buffer()), OK)
	equal(FlankSaves.write_file(path + "/below", "two".to_utf8_buffer()), ERR_FILE_CANT_WRITE)
	equal([FileAccess.get_file_as_string(path), _folder.get_files()], ["one", ["notes"]])


func test_many_short_tries_do_not_push_out_a_long_game() -> void:
	var start := world.save_state()
	run(5.0)
	saves.data = {mark = 1}
	saves.save_checkpoint()
	for again in 20:
		await _begin_game("yard")
		world.load_state(start)
		saves.data = {mark = 2}
		saves.save_checkpoint()
	equal([saves.get_slots().size(), _marks().count(1)], [17, 1])


func test_a_replay_is_neither_saved_nor_replaced_by_a_save() -> void:
	expect_error("take it over first")
	var replay: FlankReplay = with(FlankReplay.new(), {})
	var path := saves.folder.path_join("replay")
	replay.start_recording()
	run(1.0)
	equal([replay.stop_recording(path), saves.quick_save(), replay.open(path)], [OK, OK, OK])
	equal([saves.quick_save(), saves.quick_load()], [ERR_SKIP, ERR_UNAVAILABLE])
	replay.take_over()
	equal([saves.quick_load(), world.tick], [OK, 60])
