extends Control
## Shows one of its children at a time, and keeps a history of them for going back.
##
## It works with the mouse, the keyboard and a gamepad. While it shows a page, players get no input.

## The page that is shown has changed.
signal changed

const Bindings := preload("bindings.gd")
const Speaker := preload("../sounds/speaker.gd")

const OPEN := &"flank_open_menus"

var _pages: Array[Control] = []
## What had the focus on each page that lies under another.
var _focuses: Dictionary[Control, int] = {}
var _is_rooted := false

@onready var _click: AudioStreamPlayer = get_node_or_null(^"Click")


func _ready() -> void:
	Bindings.add_missing()
	_show()


func _unhandled_input(event: InputEvent) -> void:
	var closes := event.is_action_pressed(&"flank_menu") and not _is_rooted
	if top() != null and (event.is_action_pressed(&"ui_cancel") or closes):
		get_viewport().set_input_as_handled()
		back()


func top() -> Control:
	return null if _pages.is_empty() else _pages[-1]


## Shows a page over the one that is there.
func push(page: Control) -> void:
	var focus := get_viewport().gui_get_focus_owner()
	if top() != null and focus != null:
		_focuses[top()] = focus.get_instance_id()
	_pages.erase(page)
	_pages.append(page)
	_show()


## Forgets the history. With a page it shows that, and there is no going back from it.
func reset(page: Control = null) -> void:
	_pages.assign([] if page == null else [page])
	_focuses.clear()
	_is_rooted = page != null
	_show()


func back() -> void:
	if _pages.size() > int(_is_rooted):
		_focuses.erase(_pages.pop_back())
		_show()


func _show() -> void:
	visible = top() != null
	for page: Control in find_children("*", "Control", false, false):
		page.visible = page == top()
	if visible:
		add_to_group(OPEN)
		Speaker.play(_click)
		_focus.call_deferred()
	elif is_in_group(OPEN):
		remove_from_group(OPEN)
	changed.emit()


func _focus() -> void:
	if top() == null or not is_inside_tree():
		return
	var last := instance_from_id(_focuses.get(top(), 0)) as Control
	var controls := top().find_children("*", "Control", true, false)
	for control: Control in ([last] if last != null else []) + controls:
		var is_usable: bool = control.is_visible_in_tree() and not control.get(&"disabled")
		if is_usable and control.focus_mode == FOCUS_ALL and not control.is_queued_for_deletion():
			control.grab_focus()
			return
