extends FlankAbility


func _can_activate(context: FlankContext) -> StringName:
	return &"" if context.get_slot(&"leaps") > 0 else &"no-leaps"


func _activate(context: FlankContext) -> void:
	var power := clampf(context.get_intent_field(&"leap_power"), 0.0, 1.0)
	context.add_impulse(Vector3.UP * (4.0 + 4.0 * power))
	context.set_slot(&"leaps", context.get_slot(&"leaps") - 1)
	context.cue(&"leapt")
