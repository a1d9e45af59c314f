extends FlankAbility
## A short burst of speed along the ground, which also puts out a fire.

@export_range(1, 50, 0.5, "suffix:m/s") var speed := 16.0
@export_range(0, 20, 0.5, "suffix:m/s") var exit_speed := 4.0


func _can_activate(context: FlankContext) -> StringName:
	return &"" if context.is_on_floor() else &"airborne"


func _activate(context: FlankContext) -> void:
	var direction := context.move_direction
	if direction.is_zero_approx():
		direction = context.look_direction.slide(Vector3.UP)
	context.set_slot(&"dash.direction", direction.normalized())
	context.remove_effect(&"burning")
	context.cue_with(&"dashed", direction.normalized())


func _tick(context: FlankContext) -> void:
	context.set_velocity(context.get_slot(&"dash.direction") * speed)


func _end(context: FlankContext) -> void:
	context.set_velocity(context.get_slot(&"dash.direction") * exit_speed)
