extends "res://tests/bench/bench.gd"
## Times each property and method in the first demo that has its class: as the demo is, and with N
## more actors and bodies. Then it times the signals, and each prefab of an actor.

const Demos := preload("res://tests/runner/demos.gd")
const MemberTimer := preload("res://tests/bench/member_timer.gd")
const Parts := preload("res://tests/bench/parts.gd")

const PREFABS := "res://addons/flank/prefabs"
const LISTED := 15
## Their methods open sockets, or end the game that is being timed.
const NOT_CALLED: Array[String] = [
	"FlankLobby", "FlankNetwork", "FlankQuicPeer", "FlankSteamPeer", "FlankTelemetry"
]
## Methods that have one of these words in their name, or as a parameter, use a file, a socket or
## the scene, and so cannot be repeated in a loop.
const NOT_REPEATED: Array[String] = [
	"path", "file", "save", "load", "host", "join", "leave", "start", "stop", "spawn", "generate"
]

## For each member, its nanoseconds at the two sizes.
var _members: Dictionary[String, Array] = {}
var _timer := MemberTimer.new()
var _signals := 0


func _draw_load() -> void:
	level = null
	tick = 0
	ticks = 0


func _populate() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	OS.add_logger(_timer.log)
	for extra: int in [0, n]:
		var done := {}
		for path: String in Demos.SCENES:
			await _time_demo(path, extra, done)
	OS.remove_logger(_timer.log)
	_list_members()
	print("members: \nmembers: A signal with a listener, and what causes it, in ns")
	for count: int in [10, n]:
		print("members: %10.0f  among %d actors" % [await _time_signal(count), count])
	print("members: \nmembers: Each prefab among 10 and 100: microseconds to add, and in a frame")
	for file in ResourceLoader.list_directory(PREFABS):
		if file.ends_with(".tscn"):
			await _time_prefab(load(PREFABS.path_join(file)))
	_finish()


func _physics_process(_delta: float) -> void:
	pass


func _step() -> void:
	pass


func _counts() -> Dictionary:
	return {"members": _members.size(), "signals": _signals}


func _time_demo(path: String, extra: int, done: Dictionary) -> void:
	var demo: Node = (load(path) as PackedScene).instantiate()
	add_child(demo)
	if demo is Node3D:
		_fill(demo, extra)
	await Demos.start(demo)
	var specimens := {}
	for node in demo.find_children("*", "", true, false):
		_collect(node, specimens, done)
	for object: Object in specimens.values():
		_time_properties(object, int(extra > 0))
	for type: String in specimens:
		if type not in NOT_CALLED:
			_time_methods(type, specimens, int(extra > 0))
	demo.free()
	get_tree().paused = false
	await Demos.frames(get_tree(), 3)


## Actors on pillars, away from the demo's own level.
func _fill(parent: Node, count: int) -> Array[FlankActor]:
	var actors: Array[FlankActor] = []
	for i in count:
		var place := Vector3(300.0 + 3.0 * (i % 32), 0.0, 3.0 * (i >> 5))
		Parts.box(parent, Vector3(2, 1, 2), Transform3D(Basis.IDENTITY, place + Vector3.DOWN * 0.5))
		actors.append(FlankActor.new())
		actors[i].position = place
		actors[i].add_child(FlankMotor.new())
		parent.add_child(actors[i])
	return actors


## A node, and the resources that it holds.
func _collect(object: Object, specimens: Dictionary, done: Dictionary) -> void:
	var type := object.get_class()
	if not type.begins_with("Flank") or type in done:
		return
	done[type] = true
	specimens[type] = object
	for property in ClassDB.class_get_property_list(type, true):
		var value: Variant = object.get(property.name)
		for held: Variant in value if value is Array else [value]:
			if held is Resource:
				_collect(held, specimens, done)


func _time_properties(object: Object, size: int) -> void:
	var type := object.get_class()
	for property in ClassDB.class_get_property_list(type, true):
		var title := "%s.%s" % [type, property.name]
		if ClassDB.class_get_property_getter(type, property.name):
			_note(title, size, _timer.read(object, property.name))
		if ClassDB.class_get_property_setter(type, property.name):
			_note(title + " =", size, _timer.write(object, property.name))


func _time_methods(type: String, specimens: Dictionary, size: int) -> void:
	var accessors := {}
	for property in ClassDB.class_get_property_list(type, true):
		accessors[ClassDB.class_get_property_getter(type, property.name)] = true
		accessors[ClassDB.class_get_property_setter(type, property.name)] = true
	for method in ClassDB.class_get_method_list(type, true):
		var parameters: Array = method.args.slice(
			0, method.args.size() - method.default_args.size()
		)
		var words: Array = Array((method.name as String).split("_"))
		words += parameters.map(func(parameter: Dictionary) -> String: return parameter.name)
		if StringName(method.name) in accessors or method.flags & METHOD_FLAG_VIRTUAL:
			continue
		var time := NAN
		if is_instance_valid(specimens[type]) and not words.any(NOT_REPEATED.has):
			time = _timer.invoke(specimens[type], method, parameters.map(_value.bind(specimens)))
		_note("%s.%s()" % [type, method.name], size, time)


## A harmless argument. Points differ, so that a line has a length.
func _value(parameter: Dictionary, specimens: Dictionary) -> Variant:
	match parameter.type:
		TYPE_OBJECT:
			var found: Variant = specimens.get(parameter.class_name)
			return found if is_instance_valid(found) else null
		TYPE_VECTOR3:
			return Vector3(rng.randf_range(-6, 6), 1.0, rng.randf_range(-6, 6))
		TYPE_STRING, TYPE_STRING_NAME:
			return "health"
		TYPE_FLOAT:
			return 1e-6
		TYPE_INT:
			return 0
	return type_convert(null, parameter.type)


func _note(title: String, size: int, nanoseconds: float) -> void:
	_members.get_or_add(title, [NAN, NAN])[size] = nanoseconds


func _list_members() -> void:
	var row := func(title: String) -> String:
		return "%10.0f %10.0f  %s" % (_members[title] + [title])
	var path := OS.get_environment("FLANK_BENCH_FOLDER").path_join("members.txt")
	FileAccess.open(path, FileAccess.WRITE).store_line("\n".join(_members.keys().map(row)))
	var timed := _members.keys().filter(
		func(title: String) -> bool: return not _members[title].any(is_nan)
	)
	print(
		(
			"members: %d of %d members were timed, in ns. All are in %s"
			% [timed.size(), _members.size(), path]
		)
	)
	var orders: Dictionary[String, Callable] = {
		"The slowest in the demos": func(times: Array) -> float: return times[0],
		"Those that grow most with %d more actors and bodies" % n:
		func(times: Array) -> float: return times[1] / times[0],
	}
	for heading in orders:
		var weight := orders[heading]
		timed.sort_custom(
			func(a: String, b: String) -> bool:
				return weight.call(_members[a]) > weight.call(_members[b])
		)
		print("members: \nmembers: ", heading)
		for title: String in timed.slice(0, LISTED):
			print("members: ", row.call(title))


func _time_signal(count: int) -> float:
	var stage := Node3D.new()
	stage.add_child(FlankWorld.new())
	add_child(stage)
	var actor := _fill(stage, count)[0]
	actor.damaged.connect(func(_damage: FlankDamage) -> void: _signals += 1)
	await Demos.frames(get_tree(), 5)
	var time := _timer.invoke(
		actor, {"name": "apply_damage", "args": [{"type": TYPE_FLOAT}]}, [1e-6]
	)
	stage.free()
	return time


func _time_prefab(scene: PackedScene) -> void:
	var figures := []
	for count: int in [10, 100]:
		var stage := Node3D.new()
		stage.add_child(FlankWorld.new())
		Parts.box(stage, Vector3(80, 1, 80), Transform3D(Basis.IDENTITY, Vector3.DOWN * 0.5))
		add_child(stage)
		var empty := await _time_frame()
		var start := Time.get_ticks_usec()
		for i in count:
			var copy: Node3D = scene.instantiate()
			copy.position = Vector3(3.0 * (i % 10), 0.0, 3.0 * floori(i / 10.0))
			stage.add_child(copy)
		figures.append(float(Time.get_ticks_usec() - start) / count)
		figures.append((await _time_frame() - empty) / count)
		stage.free()
	print("members: %6.0f %6.1f   %6.0f %6.1f  %s" % (figures + [scene.resource_path.get_file()]))


## The mean of 60 frames after 60 others, in microseconds.
func _time_frame() -> float:
	await Demos.frames(get_tree(), 60)
	var start := Time.get_ticks_usec()
	await Demos.frames(get_tree(), 60)
	return (Time.get_ticks_usec() - start) / 60.0
