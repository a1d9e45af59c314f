@tool
extends "gizmo.gd"
## A place on the floor: a post with its facing, and its area, with a handle for a radius.

const LIFT := Vector3(0.0, 0.05, 0.0)
const AREA_KINDS: Array[int] = [
	FlankObjective.KIND_REACH,
	FlankObjective.KIND_ESCORT,
	FlankObjective.KIND_EXTRACT,
	FlankObjective.KIND_CAPTURE
]


func _init(drawn_class: String, color: Color) -> void:
	super(drawn_class, {"post": color, "reach": color})


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	if not _has_place(node):
		return {"post": PackedVector3Array(), "reach": PackedVector3Array()}
	var post := Outline.ring(LIFT, 0.25) + Outline.path([LIFT, Vector3.UP])
	if node is FlankWaypoint or node is FlankAppointment or node is FlankSpawnPoint:
		post += Outline.arrow(Vector3.UP, Vector3.UP + Vector3.FORWARD * 0.6)
	var area := PackedVector3Array()
	if "radius" in node:
		area = Outline.ring(LIFT, node.get(&"radius"))
	elif node is FlankHeatMap:
		var size := (node as FlankHeatMap).size
		area = Transform3D(node.global_basis.inverse()) * Outline.box(Vector3(size.x, 0.1, size.y))
	return {"post": post, "reach": area}


func handles(node: Node3D) -> PackedVector3Array:
	return [LIFT + Vector3.RIGHT * node.get(&"radius")] if _has_radius(node) else []


func _has_radius(node: Node3D) -> bool:
	return "radius" in node and _has_place(node)


## Only some kinds of a mission's nodes are about where they are.
func _has_place(node: Node3D) -> bool:
	if node is FlankObjective:
		return (node as FlankObjective).kind in AREA_KINDS
	if node is FlankLevelTrigger:
		return (node as FlankLevelTrigger).condition == FlankLevelTrigger.CONDITION_AREA
	return not node is FlankLevelAction or node.get(&"kind") == FlankLevelAction.KIND_CRUSH


func _get_handle_name(_gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Radius"


func _get_handle_value(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(&"radius")


func _set_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var node := gizmo.get_node_3d()
	node.set(&"radius", reach_along(node, LIFT, Vector3.RIGHT, camera, pointer))
	node.update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	end_drag("Change Radius", gizmo.get_node_3d(), {&"radius": restore}, cancel)
