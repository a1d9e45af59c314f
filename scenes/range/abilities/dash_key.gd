extends Node
## Asks for a dash when its key is pressed.

signal refused(action: StringName, reason: StringName)

@export var actor: FlankActor


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_dash") and actor.is_locally_controlled():
		var reason := actor.activate_ability(&"dash")
		if not reason.is_empty():
			refused.emit(&"dash", reason)
