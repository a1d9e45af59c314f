extends Node
## Captures the mouse. Esc frees it, and a click takes it back.

@export var capture_on_start := true


func _ready() -> void:
	# A window without the focus cannot take the mouse.
	if capture_on_start and process_mode != PROCESS_MODE_DISABLED and get_window().has_focus():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _exit_tree() -> void:
	if process_mode != PROCESS_MODE_DISABLED:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if event is InputEventKey and event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	# On release, so that the click which returns to the game does not also fire.
	elif click != null and click.button_index == MOUSE_BUTTON_LEFT and not click.pressed:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
