extends Node
## Asks for a dash when its key is pressed.

@export var actor: FlankActor


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_dash"):
		actor.activate_ability(&"dash")
