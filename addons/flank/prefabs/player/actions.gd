extends RefCounted
## Input actions that work without setup, and that a project can rebind.


## Adds an action, unless the Input Map has it.
static func add(action: StringName, keycode: Key, button_index := JOY_BUTTON_INVALID) -> void:
	if InputMap.has_action(action):
		return
	var key := InputEventKey.new()
	key.physical_keycode = keycode
	var button := InputEventJoypadButton.new()
	button.button_index = button_index
	InputMap.add_action(action)
	for event: InputEvent in [key] if button_index == JOY_BUTTON_INVALID else [key, button]:
		event.device = -1
		InputMap.action_add_event(action, event)


## The first key bound to `action`, so that prompts follow the project's Input Map.
static func key_of(action: StringName) -> String:
	if InputMap.has_action(action):
		for event: InputEvent in InputMap.action_get_events(action):
			var key := event as InputEventKey
			if key != null:
				var code := key.keycode if key.keycode != KEY_NONE else key.physical_keycode
				return "[%s]" % OS.get_keycode_string(code)
	return ""
