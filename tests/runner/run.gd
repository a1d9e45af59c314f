@tool
extends SceneTree
## Runs every `test_*` method of every `test_*.gd` file. `cargo xtask test godot [FILTER]` calls:
##
##     godot --headless --fixed-fps 60 --script res://tests/runner/run.gd -- [--dir=DIR] [FILTER]
##
## FILTER keeps the tests whose `folder/file::method` name contains it.

const Case := preload("res://tests/runner/case.gd")
const Log := preload("res://tests/runner/log.gd")
const Verdict := preload("res://tests/runner/verdict.gd")

## Five minutes of game time: a test that is still waiting by then will wait for ever.
const FRAME_LIMIT := 18000

var _directory := "res://tests"
var _filter := ""
var _log := Log.new()
var _passed := 0
var _failed := 0


func _initialize() -> void:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--dir="):
			_directory = argument.trim_prefix("--dir=")
		elif not argument.begins_with("--"):
			_filter = argument
	await _start_up()
	OS.add_logger(_log)
	# xtask judges the log before this line and after the totals.
	print("runner: started")
	for path in _find_files(_directory):
		await _run_file(path)
	OS.remove_logger(_log)
	print("runner: %d passed, %d failed" % [_passed, _failed])
	_shut_down()


func _start_up() -> void:
	await process_frame


func _shut_down() -> void:
	quit(1 if _failed > 0 else 0)


func _orphans() -> Array[int]:
	return Node.get_orphan_node_ids()


func _find_files(directory: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(directory):
		if file.match("test_*.gd"):
			paths.append(directory.path_join(file))
	for child in DirAccess.get_directories_at(directory):
		if not FileAccess.file_exists(directory.path_join(child).path_join(".gdignore")):
			paths.append_array(_find_files(directory.path_join(child)))
	return paths


func _run_file(path: String) -> void:
	var title := path.trim_prefix(_directory + "/").trim_suffix(".gd")
	if not (_filter.is_empty() or _filter in title or _may_hold_a_match(path)):
		return
	var script: GDScript = load(path)
	var methods := _test_methods(script)
	var problems := PackedStringArray()
	for entry in _log.take():
		problems.append("while loading: %s (%s)" % [entry.text, entry.place])
	if problems.is_empty() and methods.is_empty():
		problems.append("needs to extend case.gd and have a test_* method")
	if not problems.is_empty():
		_report(title, problems)
		return
	for method in methods:
		var test := "%s::%s" % [title, method]
		if _filter.is_empty() or _filter in test:
			_report(test, await _run_test(script, method))


## Reads the source as text, so that a broken file does not fail a run that is about another.
func _may_hold_a_match(path: String) -> bool:
	var method := _filter.get_slice("::", 1) if "::" in _filter else _filter
	for line in FileAccess.get_file_as_string(path).split("\n"):
		if line.begins_with("func test_") and method in line:
			return true
	return false


func _test_methods(script: GDScript) -> PackedStringArray:
	var methods := PackedStringArray()
	var base: Script = script
	while base != null and base != Case:
		base = base.get_base_script()
	if base != null and script.can_instantiate():
		for method in script.get_script_method_list():
			if method.name.begins_with("test_") and method.name not in methods:
				methods.append(method.name)
	return methods


func _run_test(script: GDScript, method: String) -> PackedStringArray:
	var verdict := Verdict.new(_log)
	var earlier_orphans := _orphans()
	var tick_rate := Engine.physics_ticks_per_second
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	var case: Case = script.new()
	case._verdict = verdict
	viewport.add_child(case)
	root.add_child(viewport)

	if not await _finishes(Callable(case, method)):
		verdict.fail("still waiting after %d frames" % FRAME_LIMIT)

	viewport.queue_free()
	paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = tick_rate
	# One frame frees the viewport, and the next frees what its nodes queued as they left.
	await process_frame
	await process_frame
	for id in _orphans():
		if id not in earlier_orphans and is_instance_id_valid(id):
			verdict.fail("orphan node: %s" % instance_from_id(id))
			instance_from_id(id).free()
	return verdict.conclude()


func _finishes(test: Callable) -> bool:
	var progress := {"done": false}
	var run := func() -> void:
		await test.call()
		progress.done = true
	run.call()
	for frame in FRAME_LIMIT:
		if progress.done:
			break
		await process_frame
	return progress.done


func _report(test: String, problems: PackedStringArray) -> void:
	if problems.is_empty():
		_passed += 1
		print("ok   ", test)
		return
	_failed += 1
	print("FAIL ", test)
	for problem in problems:
		print("     ", problem.replace("\n", "\n     "))
