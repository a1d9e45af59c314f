@tool
extends "gizmo.gd"
## The box of a node that has a `size` and stands on its origin, with a handle for each axis.

## Down for a box that hangs from its origin.
var _up: Vector3


func _init(drawn_class: String, color: Color, up := Vector3.UP) -> void:
	super(drawn_class, {"box": color})
	_up = up


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var size: Vector3 = node.get("size")
	return {"box": Transform3D(Basis.IDENTITY, _up * size.y / 2.0) * Outline.box(size)}


func handles(node: Node3D) -> PackedVector3Array:
	var size: Vector3 = node.get("size")
	return [Vector3.RIGHT * size.x / 2.0, _up * size.y, Vector3.BACK * size.z / 2.0]


func _get_handle_name(_gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Size"


func _get_handle_value(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get("size")


func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var node := gizmo.get_node_3d()
	var size: Vector3 = node.get("size")
	var axis := _up if id == Vector3.AXIS_Y else Basis.IDENTITY[id]
	var reach := reach_along(node, Vector3.ZERO, axis, camera, pointer)
	size[id] = reach if id == Vector3.AXIS_Y else reach * 2.0
	node.set("size", size)
	node.update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	end_drag("Change Size", gizmo.get_node_3d(), {&"size": restore}, cancel)
