extends FlankUsable
## Works its mover for one who has its required item, unless someone else is in the doorway.

const DOORWAY_RADIUS := 0.9

## The middle of the doorway's floor, in the world.
@export var doorway := Vector3.ZERO


func _can_use(context: FlankContext) -> StringName:
	var is_clear := context.find_actors(doorway, DOORWAY_RADIUS).is_empty()
	return &"" if is_clear else &"someone-in-the-way"


func _used(context: FlankContext) -> void:
	context.make_noise(6.0)
