extends AudioStreamPlayer3D
## Sounds what the FlankGear above it does.

const Speaker := preload("../../sounds/speaker.gd")

## What is heard, by the name of the gear's signal.
@export var sounds: Dictionary[StringName, AudioStream] = {}


func _ready() -> void:
	for title in sounds:
		get_parent().connect(title, _on_event.bind(sounds[title]))


func _on_event(event: FlankGearEvent, sound: AudioStream) -> void:
	global_position = event.position if event.actor == null else event.actor.global_position
	Speaker.play(self, sound)
