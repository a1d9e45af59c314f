@warning_ignore_start("untyped_declaration")
extends SceneTree
## Calls every method and setter of every class with bad arguments, and prints each panic.
##
## Each class is tried outside the tree, inside it, and as it stands in the running demos.

const Demos := preload("res://tests/runner/demos.gd")
const Log := preload("res://tests/runner/log.gd")

const FOLDER := "user://sweep"
const LEAST_CALLS := 20000
const INTERNAL := ["FlankDriver", "FlankErrorCounter", "FlankSteamBackend", "FlankWatcher"]
const INTEGERS := [0, 1, 2, -1, 255, 1 << 40, -9223372036854775807 - 1, 9223372036854775807]
const FLOATS := [1.0, 0.0, -1.0, 1e-30, 1e30, NAN, INF, -INF]
## These get other values, so that no packet leaves loopback and no file leaves FOLDER.
const CONFINED := {
	"address": ["127.0.0.1"],
	"port": [0, -1, 65536, 1 << 40],
	"destination": ["", FOLDER + "/events.jsonl", FOLDER + "/file/below"],
	"service": [-1, 99, 1 << 40],
	"app_id": [-1, 1 << 40],
	"path": [FOLDER, FOLDER + "/file", FOLDER + "/file/below", ""],
	"folder": [FOLDER],
}

var _log := Log.new()
var _texts := ["a", "", " ", "[b]%s{0}\n", "../..", "é𝄞\u202e", "x".repeat(5000)]
var _specimens := {}
var _calls := 0
var _panics := {}


func _initialize():
	await process_frame
	DirAccess.make_dir_absolute(FOLDER)
	OS.add_logger(_log)
	for is_in_tree in [false, true]:
		await _sweep_new_objects(is_in_tree)
	var done := {}
	for path in Demos.SCENES:
		var demo: Node = await Demos.open(self, path)
		_specimens = {}
		for node in demo.find_children("*"):
			_collect(node)
		await _sweep_specimens(done)
		await Demos.close(self)
	_specimens = {}
	FlankSteam.stop()
	OS.delay_msec(300)
	await create_timer(15.0).timeout
	_note("the end")
	OS.remove_logger(_log)
	for panic in _panics:
		print("sweep: %s: %s" % [_panics[panic], panic])
	print("sweep: %d calls, %d panics" % [_calls, _panics.size()])
	if _panics.is_empty() and _calls >= LEAST_CALLS:
		print("sweep: done")
	quit()


func _sweep_new_objects(is_in_tree):
	var holder := Node3D.new()
	_specimens = {"FlankSteam": FlankSteam}
	for type in ClassDB.get_class_list():
		if _is_ours(type) and ClassDB.can_instantiate(type) and type not in _specimens:
			_specimens[type] = ClassDB.instantiate(type)
			if _specimens[type] is Node:
				holder.add_child(_specimens[type])
	if is_in_tree:
		root.add_child(holder)
		await Demos.frames(self, 3)
	await _sweep_specimens({})
	holder.free()


## What a call returns becomes a specimen too, so this goes on until no class is new.
func _sweep_specimens(done):
	while true:
		var left := _specimens.keys().filter(func(type): return type not in done)
		if left.is_empty():
			return
		# The world is last, because it can undo what the others stand on.
		left.sort_custom(func(a, b): return b == "FlankWorld" and a != b)
		done[left[0]] = true
		_sweep(left[0])
		await Demos.frames(self, 2)
		_note("the frames after %s" % left[0])


func _sweep(type):
	var object = _specimens[type]
	if is_instance_valid(object) and "folder" in object:
		object.folder = FOLDER
	for method in ClassDB.class_get_method_list(type, true):
		if method.flags & METHOD_FLAG_VIRTUAL or not is_instance_valid(object):
			continue
		var choices = method.args.map(_values.bind(method.name))
		var tame = choices.map(func(values): return values[0])
		_call(object, method.name, tame)
		for at in choices.size():
			for value in choices[at].slice(1):
				var arguments = tame.duplicate()
				arguments[at] = value
				_call(object, method.name, arguments)


func _call(object, method, arguments):
	if not is_instance_valid(object) or not arguments.all(_is_alive):
		return
	var title := "%s.%s%s" % [object.get_class(), method, str(arguments).left(120)]
	var result = object.callv(method, arguments)
	_calls += 1
	_note(title)
	for found in result if result is Array else [result]:
		if found is Node and is_instance_valid(found) and found.get_parent() == null:
			if method == "generate":
				found.free()
		elif found is RefCounted:
			_collect(found)


func _is_alive(value):
	return typeof(value) != TYPE_OBJECT or is_instance_valid(value)


func _note(title):
	for entry in _log.take():
		# An error of this script would end a class's calls early.
		if "[panic " in entry.text or "sweep.gd" in entry.place:
			_panics.get_or_add(entry.text.left(400), title)


func _is_ours(type):
	var is_extension := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	return type.begins_with("Flank") and is_extension and type not in INTERNAL


func _collect(object):
	if _is_ours(object.get_class()) and object.get_class() not in _specimens:
		_specimens[object.get_class()] = object


## A tame value for a parameter, and then the bad ones.
func _values(parameter, method):
	var name = method if method.begins_with("set_") else parameter.name
	for word in CONFINED:
		if (
			(name == word or name.ends_with("_" + word))
			and typeof(CONFINED[word][0]) == parameter.type
		):
			return CONFINED[word]
	if parameter.type == TYPE_OBJECT:
		return _objects(parameter.class_name)
	if parameter.type == TYPE_ARRAY and ClassDB.class_exists(parameter.hint_string):
		var items = _objects(parameter.hint_string)
		return [[], items, items + items].map(
			func(list): return Array(list, TYPE_OBJECT, parameter.hint_string, null)
		)
	var vectors := FLOATS.map(func(x): return Vector3(x, x, x))
	var by_type := {
		TYPE_NIL: [1, null, NAN, "a", [], {}, vectors[5], self, Callable()],
		TYPE_BOOL: [true, false],
		TYPE_INT: INTEGERS,
		TYPE_FLOAT: FLOATS,
		TYPE_STRING: _texts,
		TYPE_STRING_NAME: _texts,
		TYPE_NODE_PATH: [^"", ^"..", ^"/root", ^"Nowhere"],
		TYPE_VECTOR2: FLOATS.map(func(x): return Vector2(x, x)),
		TYPE_VECTOR2I: INTEGERS.map(func(x): return Vector2i(x, x)) + [Vector2i.MIN, Vector2i.MAX],
		TYPE_VECTOR3: vectors,
		TYPE_RECT2: FLOATS.map(func(x): return Rect2(x, x, x, x)),
		TYPE_COLOR: FLOATS.map(func(x): return Color(x, x, x)),
		TYPE_TRANSFORM3D: vectors.map(func(x): return Transform3D(Basis.from_scale(x), x)),
		TYPE_DICTIONARY: [{}, {"": NAN}, {1: null}, {&"a": -1}],
		TYPE_PACKED_STRING_ARRAY: [[], _texts],
		TYPE_PACKED_VECTOR3_ARRAY: [[], vectors],
	}
	var values = by_type.get(parameter.type, [[], [0], INTEGERS, FLOATS, range(3000)])
	return values.map(func(x): return type_convert(x, parameter.type) if parameter.type else x)


func _objects(type):
	var fitting := _specimens.values().filter(
		func(x): return is_instance_valid(x) and x.is_class(type)
	)
	return fitting.slice(0, 2) + [null]
