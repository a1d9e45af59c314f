extends OmniLight3D
## A lamp that shatters. Its FlankLight hides it, with its bulb, while it is out.

const Speaker := preload("res://addons/flank/sounds/speaker.gd")


func _on_broken(_incident: FlankIncident) -> void:
	Speaker.play($Shatter)
