@tool
extends "gizmo.gd"
## Where a mover travels, with a handle at the far end, and how far it turns.

const TURN_RADIUS := 0.75


func _init() -> void:
	super("FlankMover", {"path": Color("c58cf5")})


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var mover: FlankMover = node
	var path := PackedVector3Array()
	var turn := deg_to_rad(clampf(mover.turn_degrees, -360.0, 360.0))
	if mover.mode == FlankMover.MODE_SPIN:
		turn = signf(turn) * TAU
	else:
		path += Outline.arrow(Vector3.ZERO, _end(mover))
	if mover.mode == FlankMover.MODE_PING_PONG:
		path += Outline.arrow(_end(mover), Vector3.ZERO)
	if turn != 0.0:
		var start := Vector3.FORWARD * TURN_RADIUS
		var end := start.rotated(Vector3.UP, turn)
		path += Outline.arc(Vector3.ZERO, start, Vector3.LEFT * TURN_RADIUS, turn)
		path += Outline.path([start, Vector3.ZERO, end])
		path += Outline.arrow(end.rotated(Vector3.UP, -0.3 * signf(turn)), end)
	return {"path": path}


func handles(node: Node3D) -> PackedVector3Array:
	var mover: FlankMover = node
	return [] if mover.mode == FlankMover.MODE_SPIN else [_end(mover)]


func _get_handle_name(_gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Travel"


func _get_handle_value(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> Variant:
	return (gizmo.get_node_3d() as FlankMover).travel


## The handle moves in the upright or level plane that faces the camera most, so that a lift
## that is dragged upwards stays over its shaft.
func _set_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var mover: FlankMover = gizmo.get_node_3d()
	var to_parent := mover.transform * mover.global_transform.affine_inverse()
	var axis := (to_parent.basis * camera.global_basis.z).abs().max_axis_index()
	var plane := Plane(Basis.IDENTITY[axis], mover.position + mover.travel)
	var hit: Variant = plane.intersects_ray(
		to_parent * camera.project_ray_origin(pointer),
		to_parent.basis * camera.project_ray_normal(pointer)
	)
	if hit == null:
		return
	var travel: Vector3 = (hit - mover.position).snappedf(snap_step())
	travel[axis] = mover.travel[axis]
	mover.travel = travel
	mover.update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	end_drag("Change Mover Travel", gizmo.get_node_3d(), {&"travel": restore}, cancel)


## `travel` is in the parent's space, and a gizmo draws in the node's.
static func _end(mover: FlankMover) -> Vector3:
	return mover.basis.inverse() * mover.travel
