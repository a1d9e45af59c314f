extends FlankWeaponDefinition
## A wide beam. Its rounds do no harm themselves, and each burns the first actor in a sphere's way.

const RADIUS := 0.35
const REACH := 18.0
const DAMAGE := 9.0


func _fired(context: FlankContext) -> void:
	var from := context.eye_position + context.look_direction * RADIUS
	var met := context.cast_sphere(from, from + context.look_direction * REACH, RADIUS)
	if met != null and met.actor != null:
		met.actor.apply_damage(DAMAGE, &"heat")
