extends FlankAbility
## A verb of the game's own: a dart that puts its target to sleep.


func _can_activate(context: FlankContext) -> StringName:
	return &"" if context.get_order_target() != null else &"no-target"


func _activate(context: FlankContext) -> void:
	context.get_order_target().knock_out(60.0)
	context.cue(&"darted")
