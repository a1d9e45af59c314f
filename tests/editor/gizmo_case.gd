@tool
extends "editor_case.gd"
## Base of the tests of gizmos.


## The gizmo that the editor gave the node, which proves that the extension loaded the plugin.
func _gizmo(node: Node3D) -> EditorNode3DGizmo:
	await settle()
	return node.get_gizmos().filter(func(gizmo): return gizmo.get_plugin().get_script())[0]


func _lines(node: Node3D) -> Dictionary:
	return (await _gizmo(node)).get_plugin().lines(node)


## Makes the calls that the editor makes when a handle is dragged to where `target` is seen.
func _drag(node: Node3D, handle: int, target: Vector3, cancel := false) -> void:
	var camera := Camera3D.new()
	add_child(camera)
	camera.position = Vector3(0.5, 1, 10)
	var gizmo := await _gizmo(node)
	var plugin := gizmo.get_plugin()
	if plugin.has_method("_begin_handle_action"):
		plugin._begin_handle_action(gizmo, handle, false)
	var restore = plugin._get_handle_value(gizmo, handle, false)
	plugin._set_handle(gizmo, handle, false, camera, camera.unproject_position(target))
	plugin._commit_handle(gizmo, handle, false, restore, cancel)


func _bounds(points: PackedVector3Array) -> AABB:
	var bounds := AABB(points[0], Vector3.ZERO)
	for point in points:
		bounds = bounds.expand(point)
	return bounds
