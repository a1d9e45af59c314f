extends Camera3D
## Looks past the actor's shoulder, the way its eye does, and keeps out of walls.

@export var actor: FlankActor
@export var aim: FlankAimComponent
## Leaning swaps to the shoulder on that side.
@export var cover: FlankCover
## Lends its field of view, with the zoom.
@export var eye_camera: Camera3D
## From the eye: to the side, up and back.
@export var hip_offset := Vector3(0.6, 0.12, 2.3)
@export var aim_offset := Vector3(0.58, 0.05, 1.6)
## Added to the height when prone, to see over the actor's own back.
@export_range(0, 1, 0.01, "suffix:m") var prone_lift := 0.35
@export var left_shoulder := false
## The layers that it keeps out of. Actors never stop it.
@export_flags_3d_physics var collision_mask := 1
## How far it keeps from them.
@export_range(0.05, 0.3, 0.01, "suffix:m") var clearance := 0.13

## Where it is, in the space of the actor's `view_transform`.
var offset := Vector3.ZERO

var _reach := 1.0
var _lift := 0.0
var _leaning := false
var _probe := SphereShape3D.new()
var _span := SphereShape3D.new()

@onready var _side := -1.0 if left_shoulder else 1.0


func _process(delta: float) -> void:
	var lean := cover.lean_amount if cover != null else 0.0
	if lean != 0.0 and not _leaning:
		left_shoulder = lean < 0.0
	_leaning = lean != 0.0
	var blend := 1.0 - exp(-10.0 * delta)
	_side = lerpf(_side, -1.0 if left_shoulder else 1.0, blend)
	_lift = lerpf(_lift, prone_lift if actor.stance == FlankMotor.STANCE_PRONE else 0.0, blend)

	var view := actor.view_transform
	var wanted := hip_offset.lerp(aim_offset, smoothstep(0.0, 1.0, aim.view_alpha))
	wanted = Vector3(wanted.x * _side, wanted.y + _lift, wanted.z)
	# It comes in at once, and eases back out.
	_reach = minf(lerpf(_reach, 1.0, blend * 0.5), _free_share(view.origin, view.basis * wanted))
	offset = wanted * _reach
	global_transform = view.translated_local(offset)
	fov = eye_camera.fov


## How much of `motion` a sphere can travel before it meets the level.
func _free_share(from: Vector3, motion: Vector3) -> float:
	var space := get_world_3d().direct_space_state
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = _probe
	query.collision_mask = collision_mask
	query.transform.origin = from
	query.exclude = _actors_along(space, from, motion)
	if not is_equal_approx(_probe.radius, clearance):
		_probe.radius = clearance
	query.motion = motion
	var share := space.cast_motion(query)[0]
	# A sweep ignores whatever it starts in, such as a low ceiling. A ray does not.
	var ray := PhysicsRayQueryParameters3D.create(
		from, from + motion, collision_mask, query.exclude
	)
	var hit := space.intersect_ray(ray)
	if not hit.is_empty():
		share = minf(share, (from.distance_to(hit.position) - clearance) / motion.length())
	return maxf(share, 0.0)


func _actors_along(space: PhysicsDirectSpaceState3D, from: Vector3, motion: Vector3) -> Array[RID]:
	var query := PhysicsShapeQueryParameters3D.new()
	_span.radius = motion.length() / 2.0 + clearance
	query.shape = _span
	query.collision_mask = collision_mask
	query.transform.origin = from + motion / 2.0
	var bodies: Array[RID] = []
	for found: Dictionary in space.intersect_shape(query, 64):
		if found.collider is FlankActor:
			bodies.append(found.rid)
	return bodies
