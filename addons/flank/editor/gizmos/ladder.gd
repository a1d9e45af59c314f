@tool
extends "gizmo.gd"
## A ladder's outline, an arrow to the side that it is climbed from, and a handle for its height.


func _init() -> void:
	super("FlankLadder", {"ladder": Color("ffd500")})


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var ladder := node as FlankLadder
	var middle := Transform3D(Basis.IDENTITY, Vector3.UP * ladder.height / 2.0)
	var outline := middle * Outline.box(Vector3(ladder.width, ladder.height, 0.05))
	return {"ladder": outline + Outline.arrow(Vector3(0, 0.3, 0.9), Vector3(0, 0.3, 0.1))}


func handles(node: Node3D) -> PackedVector3Array:
	return [Vector3.UP * (node as FlankLadder).height]


func _get_handle_name(_gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Height"


func _get_handle_value(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> Variant:
	return (gizmo.get_node_3d() as FlankLadder).height


func _set_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var ladder := gizmo.get_node_3d() as FlankLadder
	ladder.height = maxf(reach_along(ladder, Vector3.ZERO, Vector3.UP, camera, pointer), 0.5)
	ladder.update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	end_drag("Change Height", gizmo.get_node_3d(), {&"height": restore}, cancel)
