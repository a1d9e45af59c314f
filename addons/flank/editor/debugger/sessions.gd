@tool
extends EditorDebuggerPlugin
## Gives each running game a tab in the debugger, and carries the messages between the two.

const Tab := preload("tab.gd")
const TAB := preload("tab.tscn")

var _tabs: Dictionary[int, Tab] = {}


func _has_capture(capture: String) -> bool:
	return capture == "flank"


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message == "flank:plots" and _tabs.has(session_id):
		_tabs[session_id].plot.add_samples(data)
		return true
	if message != "flank:report" or data.size() != 2 or not _tabs.has(session_id):
		return false
	if data[0] is not PackedStringArray or data[1] is not Dictionary:
		return false
	_tabs[session_id].show_report(data[0], data[1])
	return true


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab: Tab = TAB.instantiate()
	_tabs[session_id] = tab
	session.add_session_tab(tab)
	session.started.connect(tab.start)
	session.stopped.connect(tab.stop)
	tab.polled.connect(_poll.bind(session_id))
	if session.is_active():
		tab.start()


## Godot takes the tabs of a removed plugin out of the tree, but does not free them.
func free_tabs() -> void:
	for session_id in _tabs:
		if is_instance_valid(_tabs[session_id]):
			_tabs[session_id].queue_free()
	_tabs.clear()


func _poll(actor_path: String, session_id: int) -> void:
	get_session(session_id).send_message("flank:poll", [actor_path])
