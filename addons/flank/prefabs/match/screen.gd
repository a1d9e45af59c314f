extends SubViewportContainer
## One player's share of the window. It passes on only the input of their own devices.

const Bindings := preload("../../menus/bindings.gd")

## Their gamepad, or -1 for the keyboard and the mouse.
var gamepad := -1


func _propagate_input_event(event: InputEvent) -> bool:
	return event.device == gamepad if Bindings.is_of_gamepad(event) else gamepad < 0
