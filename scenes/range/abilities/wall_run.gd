extends FlankAbility
## Runs along a wall at the actor's side, in a zone called wall_run. A jump pushes off it.

const SPEED := 8.0
const SINKING := 0.4
const REACH := 0.9
const PUSH := 4.0


func _can_activate(context: FlankContext) -> StringName:
	var can_run := "wall_run" in context.get_zones() and _find_wall(context) != null
	return &"" if can_run else &"no-wall"


func _tick(context: FlankContext) -> void:
	var wall := _find_wall(context)
	if wall == null or context.is_on_floor():
		context.end_ability()
		return
	var along := context.move_direction.slide(wall.normal).normalized() * SPEED
	if context.is_jump_pressed():
		context.fly(along + (wall.normal + Vector3.UP) * PUSH)
		context.end_ability()
	else:
		context.fly(along + Vector3.DOWN * SINKING)


func _find_wall(context: FlankContext) -> FlankCast:
	var waist := context.position + Vector3.UP
	var right := context.move_direction.cross(Vector3.UP).normalized()
	for side: Vector3 in [right, -right]:
		var met := context.cast_ray(waist, waist + side * REACH)
		if met != null and met.actor == null and absf(met.normal.y) < 0.2:
			return met
	return null
