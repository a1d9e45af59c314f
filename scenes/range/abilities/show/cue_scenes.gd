extends Node
## Adds a scene to the actor that raised a cue. Each scene frees itself.

@export var world: FlankWorld
## By the name of the cue.
@export var scenes: Dictionary[StringName, PackedScene] = {}


func _ready() -> void:
	world.cue_raised.connect(_on_cue_raised)


func _on_cue_raised(cue: FlankCue) -> void:
	if cue.actor != null and scenes.has(cue.cue_name):
		cue.actor.add_child(scenes[cue.cue_name].instantiate())
