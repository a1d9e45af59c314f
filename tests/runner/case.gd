extends Node3D
## Base of every test file. Each `test_*` method runs on a fresh instance, in a world of its own.
##
## A test fails if an assertion fails, if it asserts nothing, if the log differs from what
## [method expect_error] and [method expect_warning] announced, or if it leaves orphan nodes.

const Log := preload("res://tests/runner/log.gd")
const Verdict := preload("res://tests/runner/verdict.gd")

## Set by the runner. It outlives this node, so that errors during teardown count too.
var _verdict: Verdict


## Asserts that `condition` is true.
func check(condition: bool, message := "") -> void:
	_verdict.assert_that(condition, "check failed", message)


## Asserts equality. 1 equals 1.0, "a" equals &"a", and a packed array equals a plain one.
func equal(actual: Variant, expected: Variant, message := "") -> void:
	var problem := "expected %s, got %s" % [_describe(expected), _describe(actual)]
	_verdict.assert_that(_same(actual, expected), problem, message)


## Asserts that two numbers or two vectors are at most `tolerance` apart. NaN is near nothing.
func near(actual: Variant, expected: Variant, tolerance: float, message := "") -> void:
	var problem := "expected %s within %s, got %s" % [expected, tolerance, actual]
	_verdict.assert_that(_distance(actual, expected) <= tolerance, problem, message)


## Resumes after `count` physics frames have run to their end.
func frames(count: int) -> void:
	var tree := get_tree()
	for i in count:
		await tree.physics_frame
	# `physics_frame` comes before the frame's callbacks, and `process_frame` after them.
	await tree.process_frame


## Announces that an error containing `substring` will be logged, once or more.
func expect_error(substring: String) -> void:
	_verdict.expect(Log.Severity.ERROR, substring)


## Announces that a warning containing `substring` will be logged, once or more.
func expect_warning(substring: String) -> void:
	_verdict.expect(Log.Severity.WARNING, substring)


## Returns an array that gains an entry at each emission: the signal's argument if it has exactly
## one, otherwise an array of its arguments.
func record(source: Signal) -> Array:
	var emissions := []
	source.connect(
		func(...arguments: Array) -> void:
			emissions.append(arguments[0] if arguments.size() == 1 else arguments)
	)
	return emissions


static func _same(a: Variant, b: Variant) -> bool:
	if _is_list(a) and _is_list(b):
		return a.size() == b.size() and range(a.size()).all(func(i): return _same(a[i], b[i]))
	if a is Dictionary and b is Dictionary:
		var agrees := func(key): return b.has(key) and _same(a[key], b[key])
		return a.size() == b.size() and a.keys().all(agrees)
	# `==` between unrelated types is a script error.
	for family in [
		[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]
	]:
		if typeof(a) in family and typeof(b) in family:
			return a == b
	return typeof(a) == typeof(b) and a == b


static func _is_list(value: Variant) -> bool:
	return typeof(value) >= TYPE_ARRAY


static func _distance(a: Variant, b: Variant) -> float:
	if (a is float or a is int) and (b is float or b is int):
		return absf(a - b)
	if typeof(a) == typeof(b) and typeof(a) in [TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR4]:
		return a.distance_to(b)
	return NAN


static func _describe(value: Variant) -> String:
	return '"%s"' % value if value is String or value is StringName else str(value)
