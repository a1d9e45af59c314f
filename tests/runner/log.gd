extends Logger
## Collects the errors and warnings that Godot logs, from any thread.

enum Severity { ERROR, WARNING }

var _entries: Array[Entry] = []
var _mutex := Mutex.new()


class Entry:
	var severity: Severity
	var text: String
	var place: String


## Returns what was logged since the last call.
func take() -> Array[Entry]:
	_mutex.lock()
	var taken := _entries
	_entries = []
	_mutex.unlock()
	return taken


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var severity := Severity.WARNING if error_type == ERROR_TYPE_WARNING else Severity.ERROR
	_add(severity, "%s %s" % [code, rationale], "%s:%d" % [file, line])


func _log_message(message: String, error: bool) -> void:
	if error:
		_add(Severity.ERROR, message, "printerr")


func _add(severity: Severity, text: String, place: String) -> void:
	var entry := Entry.new()
	entry.severity = severity
	entry.text = text.strip_edges()
	entry.place = place
	_mutex.lock()
	_entries.append(entry)
	_mutex.unlock()
