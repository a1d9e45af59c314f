extends RefCounted
## The input actions of tactics. Those that the Input Map has are left as they are.

const Actions := preload("../prefabs/player/actions.gd")

## A key and a gamepad button for each.
const PRESSES: Dictionary[StringName, Array] = {
	&"flank_next_member": [KEY_TAB, JOY_BUTTON_RIGHT_SHOULDER],
	&"flank_whole_party": [KEY_QUOTELEFT, JOY_BUTTON_LEFT_SHOULDER],
	&"flank_next_action": [KEY_F, JOY_BUTTON_X],
	&"flank_take_back": [KEY_BACKSPACE, JOY_BUTTON_B],
	&"flank_sneak": [KEY_G, JOY_BUTTON_DPAD_LEFT],
	&"flank_showdown": [KEY_SPACE, JOY_BUTTON_Y],
	&"flank_trigger": [KEY_ENTER, JOY_BUTTON_DPAD_UP],
	&"flank_review": [KEY_R, JOY_BUTTON_DPAD_DOWN],
	&"flank_pass_turn": [KEY_T, JOY_BUTTON_DPAD_RIGHT],
	&"flank_pause": [KEY_P, JOY_BUTTON_START],
	&"flank_quick_save": [KEY_F5, JOY_BUTTON_LEFT_STICK],
	&"flank_quick_load": [KEY_F9, JOY_BUTTON_RIGHT_STICK],
}
## A key, and a gamepad's axis with its direction.
const PUSHES: Dictionary[StringName, Array] = {
	&"flank_pan_left": [KEY_A, JOY_AXIS_LEFT_X, -1.0],
	&"flank_pan_right": [KEY_D, JOY_AXIS_LEFT_X, 1.0],
	&"flank_pan_up": [KEY_W, JOY_AXIS_LEFT_Y, -1.0],
	&"flank_pan_down": [KEY_S, JOY_AXIS_LEFT_Y, 1.0],
	&"flank_orbit_left": [KEY_Q, JOY_AXIS_RIGHT_X, -1.0],
	&"flank_orbit_right": [KEY_E, JOY_AXIS_RIGHT_X, 1.0],
	&"flank_closer": [KEY_PAGEUP, JOY_AXIS_RIGHT_Y, -1.0],
	&"flank_further": [KEY_PAGEDOWN, JOY_AXIS_RIGHT_Y, 1.0],
	&"flank_and_then": [KEY_SHIFT, JOY_AXIS_TRIGGER_LEFT, 1.0],
}


static func install() -> void:
	for action in PRESSES:
		add_press(action)
	install_pointing()


static func add_press(action: StringName) -> void:
	Actions.add(action, PRESSES[action][0], PRESSES[action][1])


## Only those that move the camera and point at the map, which other genres share.
static func install_pointing() -> void:
	for action in PUSHES:
		var key := InputEventKey.new()
		key.physical_keycode = PUSHES[action][0]
		var push := InputEventJoypadMotion.new()
		push.axis = PUSHES[action][1]
		push.axis_value = PUSHES[action][2]
		add(action, [key, push])
	var confirm := InputEventJoypadButton.new()
	confirm.button_index = JOY_BUTTON_A
	add(&"flank_pick", [_click(MOUSE_BUTTON_LEFT)])
	add(&"flank_order", [_click(MOUSE_BUTTON_RIGHT), confirm])


static func _click(button: MouseButton) -> InputEventMouseButton:
	var click := InputEventMouseButton.new()
	click.button_index = button
	return click


static func add(action: StringName, events: Array[InputEvent]) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action, 0.2)
		for event in events:
			event.device = -1
			InputMap.action_add_event(action, event)
