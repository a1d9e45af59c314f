@tool
extends "gizmo.gd"
## An anchor's face, normal, peeks and links, with a handle at each end.

const LOW := 1.0
const HIGH := 1.9
## Where a peek takes the eye, for the right-hand side.
const PEEK := Vector3(0.5, 0.0, 0.15)
const MIN_WIDTH := 0.1
## Keeps the lines from flickering in the wall and the floor.
const LIFT := Vector3(0.0, 0.02, 0.02)

# The anchor as it was when the drag began.
var _start := Transform3D.IDENTITY
var _start_position := Vector3.ZERO
var _start_width := 0.0


func _init() -> void:
	super(
		"FlankCoverAnchor",
		{"face": Color("00d26a"), "peeks": Color("ffd500"), "reach": Color("1e8fff")}
	)


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var anchor: FlankCoverAnchor = node
	var up := Vector3.UP * _height(anchor)
	var left := LIFT + Vector3.LEFT * anchor.width / 2.0
	var right := LIFT + Vector3.RIGHT * anchor.width / 2.0
	var face := Outline.path([left, right, right + up, left + up, left])
	face += Outline.arrow(LIFT, LIFT + Vector3.BACK * 0.6)

	var peeks := PackedVector3Array()
	if anchor.peek_left:
		peeks += Outline.arrow(left + up * 0.85, left + up * 0.85 + PEEK * Vector3(-1, 1, 1))
	if anchor.peek_right:
		peeks += Outline.arrow(right + up * 0.85, right + up * 0.85 + PEEK)

	var links := PackedVector3Array()
	var clear := Vector3(0.0, 0.1, 0.6)
	for link: NodePath in anchor.links:
		var other := anchor.get_node_or_null(link) as FlankCoverAnchor
		if other != null:
			links += Outline.arrow(clear, anchor.to_local(other.to_global(clear)))
	return {"face": face, "peeks": peeks, "reach": links}


func handles(node: Node3D) -> PackedVector3Array:
	var anchor: FlankCoverAnchor = node
	var middle := _height(anchor) / 2.0
	return [Vector3(-anchor.width / 2.0, middle, 0.0), Vector3(anchor.width / 2.0, middle, 0.0)]


func _get_handle_name(_gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Width"


func _get_handle_value(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> Variant:
	return (gizmo.get_node_3d() as FlankCoverAnchor).width


func _begin_handle_action(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> void:
	var anchor: FlankCoverAnchor = gizmo.get_node_3d()
	_start = anchor.global_transform
	_start_position = anchor.position
	_start_width = anchor.width


## Moves the dragged end. The other stays where it is.
func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var anchor: FlankCoverAnchor = gizmo.get_node_3d()
	var outwards := Vector3.LEFT if id == 0 else Vector3.RIGHT
	var fixed_end := Vector3.UP * _height(anchor) / 2.0 - outwards * _start_width / 2.0
	var to_local := _start.affine_inverse()
	var eye := camera.project_ray_origin(pointer)
	var far := eye + camera.project_ray_normal(pointer) * camera.far
	var nearest := Geometry3D.get_closest_points_between_segments(
		fixed_end, fixed_end + outwards * 100.0, to_local * eye, to_local * far
	)
	anchor.width = maxf(snappedf(nearest[0].distance_to(fixed_end), snap_step()), MIN_WIDTH)
	anchor.global_position = _start * (outwards * (anchor.width - _start_width) / 2.0)
	anchor.update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	var before := {&"width": restore, &"position": _start_position}
	end_drag("Change Cover Width", gizmo.get_node_3d(), before, cancel)


static func _height(anchor: FlankCoverAnchor) -> float:
	return HIGH if anchor.height == FlankCoverAnchor.HEIGHT_HIGH else LOW
