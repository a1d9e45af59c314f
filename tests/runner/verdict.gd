extends RefCounted
## Weighs one test: its assertions, and the log against what the test expected there.

const Log := preload("res://tests/runner/log.gd")

var _log: Log
var _problems := PackedStringArray()
var _assertions := 0
var _expectations: Array[Expectation] = []


class Expectation:
	var severity: Log.Severity
	var substring: String
	var met := false


func _init(source: Log) -> void:
	_log = source


func assert_that(holds: bool, problem: String, message: String) -> void:
	_assertions += 1
	if not holds:
		fail("%s: %s%s" % [_caller(), problem, " (%s)" % message if message else ""])


func expect(severity: Log.Severity, substring: String) -> void:
	# An expectation must not excuse what was logged before it.
	_read_log()
	_assertions += 1
	var expectation := Expectation.new()
	expectation.severity = severity
	expectation.substring = substring
	_expectations.append(expectation)


func fail(problem: String) -> void:
	_problems.append(problem)


## Returns every reason why the test failed: none if it passed.
func conclude() -> PackedStringArray:
	_read_log()
	for expectation in _expectations:
		if not expectation.met:
			fail('missing %s: "%s"' % [_noun(expectation.severity), expectation.substring])
	if _assertions == 0 and _problems.is_empty():
		fail("asserted nothing")
	return _problems


func _read_log() -> void:
	for entry in _log.take():
		var expected := false
		for expectation in _expectations:
			if expectation.severity == entry.severity and expectation.substring in entry.text:
				expectation.met = true
				expected = true
		if not expected:
			fail("unexpected %s: %s (%s)" % [_noun(entry.severity), entry.text, entry.place])


static func _noun(severity: Log.Severity) -> String:
	return "warning" if severity == Log.Severity.WARNING else "error"


static func _caller() -> String:
	for trace in Engine.capture_script_backtraces():
		for frame in trace.get_frame_count():
			var file := trace.get_frame_file(frame)
			if file.get_base_dir() != "res://tests/runner":
				return "%s:%d" % [file.get_file(), trace.get_frame_line(frame)]
	return "unknown line"
