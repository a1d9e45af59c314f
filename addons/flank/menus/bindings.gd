extends RefCounted
## The actions of a match, and the keys and buttons that a player has given them.

const Actions := preload("../prefabs/player/actions.gd")

## Those beside FlankPlayerInput's own.
const ADDED: Dictionary[StringName, Array] = {
	&"flank_gadget": [KEY_G, JOY_BUTTON_DPAD_RIGHT],
	&"flank_next_gadget": [KEY_N, JOY_BUTTON_DPAD_LEFT],
	&"flank_watch": [KEY_U, JOY_BUTTON_MISC1],
	&"flank_reward": [KEY_5, JOY_BUTTON_DPAD_UP],
	&"flank_scoreboard": [KEY_TAB, JOY_BUTTON_BACK],
	&"flank_menu": [KEY_ESCAPE, JOY_BUTTON_START],
}
const PAD_BUTTONS := "A B X Y Back Guide Start LS RS LB RB Up Down Left Right"
const PAD_AXES: Array[String] = [
	"LS left", "LS right", "LS up", "LS down", "RS left", "RS right", "RS up", "RS down"
]

## For each action that was rebound, its events as the project has them.
static var _defaults: Dictionary[StringName, String] = {}
## What the file has for actions that the Input Map lacks so far.
static var _unknown: Dictionary[String, Array] = {}


static func add_missing() -> void:
	FlankPlayerInput.add_default_actions()
	for action in ADDED:
		Actions.add(action, ADDED[action][0], ADDED[action][1])
	# Godot's own menus know no button for these two.
	for row: Array in [[&"ui_accept", JOY_BUTTON_A], [&"ui_cancel", JOY_BUTTON_B]]:
		if not InputMap.action_get_events(row[0]).any(is_of_gamepad):
			InputMap.action_add_event(row[0], _event_of(["button", row[1]]))


static func is_of_gamepad(event: InputEvent) -> bool:
	return event is InputEventJoypadButton or event is InputEventJoypadMotion


## Gives an action an event, in place of what it had on that kind of device.
static func rebind(action: StringName, event: InputEvent) -> void:
	var is_other := func(old: InputEvent) -> bool: return is_of_gamepad(old) != is_of_gamepad(event)
	var kept := InputMap.action_get_events(action).filter(is_other)
	_set_events(action, (kept + [event]).map(_stored))


## What an action has on a gamepad, or else on the keyboard and the mouse.
static func describe(action: StringName, on_gamepad: bool) -> String:
	for event in InputMap.action_get_events(action):
		if is_of_gamepad(event) == on_gamepad:
			return _name_of(event)
	return "-"


static func changed() -> Dictionary[String, Array]:
	var all: Dictionary[String, Array] = _unknown.duplicate()
	for action in _defaults:
		all[String(action)] = InputMap.action_get_events(action).map(_stored)
	return all


## Takes what `changed` gave. If any of it makes no sense it takes nothing, and returns false.
static func take(all: Dictionary) -> bool:
	for events: Variant in all.values():
		if events is not Array or not events.all(_is_sound):
			return false
	for action: String in all:
		if InputMap.has_action(action):
			_set_events(action, all[action])
		else:
			_unknown[action] = all[action]
	return true


static func restore_defaults() -> void:
	add_missing()
	for action in _defaults:
		InputMap.action_erase_events(action)
		for event: InputEvent in str_to_var(_defaults[action]):
			InputMap.action_add_event(action, event)
	_defaults.clear()
	_unknown.clear()


static func _set_events(action: StringName, stored: Array) -> void:
	_defaults.get_or_add(action, var_to_str(InputMap.action_get_events(action)))
	InputMap.action_erase_events(action)
	for row: Array in stored:
		InputMap.action_add_event(action, _event_of(row))


static func _is_sound(row: Variant) -> bool:
	if row is not Array or row.size() != 2 or row[0] is not String or row[1] is not float:
		return false
	var most: int = {"key": KEY_UNKNOWN, "mouse": 9, "button": 127, "axis": 19}.get(row[0], -1)
	return row[1] >= 0 and row[1] <= most


## A kind and a number. Each axis has two numbers, one for each way.
static func _stored(event: InputEvent) -> Array:
	if event is InputEventKey:
		return ["key", event.physical_keycode if event.physical_keycode else event.keycode]
	if event is InputEventJoypadMotion:
		return ["axis", event.axis * 2 + int(event.axis_value > 0.0)]
	return ["mouse" if event is InputEventMouseButton else "button", event.get(&"button_index")]


static func _event_of(row: Array) -> InputEvent:
	var number := int(row[1])
	var event: InputEvent
	if row[0] == "key":
		event = InputEventKey.new()
		event.set(&"physical_keycode", number)
	elif row[0] == "axis":
		event = InputEventJoypadMotion.new()
		event.set(&"axis", number >> 1)
		event.set(&"axis_value", 1.0 if number & 1 else -1.0)
	else:
		event = ClassDB.instantiate(
			&"InputEventMouseButton" if row[0] == "mouse" else &"InputEventJoypadButton"
		)
		event.set(&"button_index", number)
	event.device = -1
	return event


static func _name_of(event: InputEvent) -> String:
	var row := _stored(event)
	var names := (
		PAD_AXES + ["", "LT", "", "RT"] if row[0] == "axis" else Array(PAD_BUTTONS.split(" "))
	)
	if is_of_gamepad(event):
		return names[row[1]] if row[1] < names.size() else "Button %d" % row[1]
	return OS.get_keycode_string(row[1]) if row[0] == "key" else event.as_text()
