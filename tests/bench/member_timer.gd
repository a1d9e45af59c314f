extends RefCounted
## Times one member of an object, through a typed script that is made for it.

const Log := preload("res://tests/runner/log.gd")
const SOURCE := """
static func run(object: %s, count: int, values: Array) -> void:
	%s
	for i in count:
		%s
"""
## Each timing lasts at least this long, and the least of three counts.
const MICROSECONDS := 300

var log := Log.new()


func read(object: Object, property: String) -> float:
	return _time(object, "pass", "var _value = object.%s" % property, [])


## It writes the value that is there.
func write(object: Object, property: String) -> float:
	var declaration := "var value := object.%s" % property
	return _time(object, declaration, "object.%s = value" % property, [])


func invoke(object: Object, method: Dictionary, values: Array) -> float:
	var declarations := PackedStringArray(["pass"])
	var names := PackedStringArray()
	for i in values.size():
		var parameter: Dictionary = method.args[i]
		var type: String = parameter.class_name if parameter.type == TYPE_OBJECT else ""
		if parameter.type not in [TYPE_NIL, TYPE_OBJECT]:
			type = type_string(parameter.type)
		names.append("value%d" % i)
		declarations.append("var value%d: %s = values[%d]" % [i, type if type else "Variant", i])
	var line := "object.%s(%s)" % [method.name, ", ".join(names)]
	return _time(object, "; ".join(declarations), line, values)


## Nanoseconds for each time, or NAN if it logs an error.
func _time(object: Object, declarations: String, line: String, values: Array) -> float:
	var script := GDScript.new()
	script.source_code = SOURCE % [object.get_class(), declarations, line]
	log.take()
	if script.reload() != OK:
		return NAN
	var count := 1
	var least := INF
	var timings := 0
	while timings < 3:
		var start := Time.get_ticks_usec()
		script.call(&"run", object, count, values)
		var spent := Time.get_ticks_usec() - start
		if not log.take().is_empty() or not is_instance_valid(object):
			return NAN
		if spent < MICROSECONDS:
			count *= 4
		else:
			least = minf(least, spent * 1000.0 / count)
			timings += 1
	return least
