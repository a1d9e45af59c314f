extends Node3D
## The yard in which a game's own controller is played, and the way back to the menu.

const LAUNCHER := "res://scenes/launcher/launcher.tscn"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_menu"):
		get_tree().change_scene_to_file(LAUNCHER)
