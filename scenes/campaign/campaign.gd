extends FlankCampaign
## The showcase's campaign needs a script only for the way back to the launcher.

const LAUNCHER := "res://scenes/launcher/launcher.tscn"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_menu") and mission != null:
		leave()


func _on_screens_closed() -> void:
	get_tree().change_scene_to_file(LAUNCHER)
