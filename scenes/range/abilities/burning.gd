extends FlankEffect
## Hurts at each period, and may leap to the actors nearby.

@export_range(0, 100) var least_damage := 2
@export_range(0, 100) var most_damage := 5
@export_range(0, 10, 0.1, "suffix:m") var spread_radius := 1.8
## For each neighbour, at each period.
@export_range(0, 1, 0.01) var spread_chance := 0.4
## Follows the fire and grants `state.scorched`, so that two actors cannot pass it back for ever.
@export var aftermath: FlankEffect


func _start(context: FlankContext) -> void:
	context.cue(&"ignited")


func _period(context: FlankContext) -> void:
	context.cue(&"flared")
	context.apply_damage(context.randi_range(least_damage, most_damage), &"fire")
	for other in context.find_actors(context.position, spread_radius):
		if _can_reach(context, other) and context.randf() < spread_chance:
			other.apply_effect(self)


func _end(context: FlankContext) -> void:
	context.apply_effect(aftermath)
	context.cue(&"extinguished")


func _can_reach(context: FlankContext, other: FlankContext) -> bool:
	if other.has_tag(&"state.burning") or other.has_tag(&"state.scorched"):
		return false
	return context.is_line_clear(context.eye_position, other.eye_position)
