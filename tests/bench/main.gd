extends Node
## Starts a case for `cargo xtask bench`: `-- CASE N VARIANT|- --stock|--flank|--dump=FILE`.

const Bench := preload("res://tests/bench/bench.gd")


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() != 4:
		_fail("Run the benchmarks with `cargo xtask bench`.")
		return
	var mode := arguments[3]
	var side := "flank" if mode == "--flank" else "stock"
	var script: GDScript = load("res://tests/bench/%s_%s.gd" % [arguments[0], side])
	if script == null or not script.can_instantiate():
		_fail("There is no %s side of the case %s." % [side, arguments[0]])
		return
	var bench: Bench = script.new()
	bench.prepare(arguments[0], arguments[1].to_int(), arguments[2].trim_prefix("-"))
	if mode.begins_with("--dump="):
		_dump(bench.workload(), mode.trim_prefix("--dump="))
		bench.free()
	else:
		add_child(bench)


func _dump(workload: Dictionary, path: String) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null or not file.store_string(JSON.stringify(workload, "", false, true)):
		_fail("Cannot write %s." % path)
		return
	print(JSON.stringify({"workload": path}))
	get_tree().quit()


func _fail(message: String) -> void:
	push_error(message)
	get_tree().quit(1)
