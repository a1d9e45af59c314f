extends Node3D
## Applies an effect to the actors around it when it is spilled.

@export var effect: FlankEffect
@export_range(0, 10, 0.1, "suffix:m") var radius := 2.0


func spill() -> void:
	for actor: FlankActor in get_viewport().find_children("*", "FlankActor", true, false):
		if actor.global_position.distance_to(global_position) <= radius:
			actor.apply_effect(effect)
