@tool
extends EditorNode3DGizmoPlugin
## Base of the gizmos: each draws one class, as lines in a few colours.

const Outline := preload("outline.gd")

## The step of a dragged handle in metres, when the editor's snapping is off.
const FINE_STEP := 0.01
const SELECTED := "_selected"

var _drawn_class: String


func _init(drawn_class: String, colors: Dictionary[String, Color]) -> void:
	_drawn_class = drawn_class
	for material in colors:
		add_material(material, _paint(colors[material], false))
		add_material(material + SELECTED, _paint(colors[material], true))
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return _drawn_class


func _has_gizmo(node: Node3D) -> bool:
	return node.is_class(_drawn_class)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	var drawing := lines(node)
	var state := SELECTED if is_selected(node) else ""
	for material in drawing:
		if not drawing[material].is_empty():
			gizmo.add_lines(drawing[material], get_material(material + state, gizmo))
			# A click on the node's body selects it. A click on how far it reaches does not.
			if not material.begins_with("reach"):
				gizmo.add_collision_segments(drawing[material])
	var points := handles(node)
	if not points.is_empty():
		gizmo.add_handles(points, get_material("handles", gizmo), [])


## Pairs of points in the node's own space, by the name of their material.
func lines(_node: Node3D) -> Dictionary[String, PackedVector3Array]:
	return {}


## The points that can be dragged, in the node's own space.
func handles(_node: Node3D) -> PackedVector3Array:
	return []


func redraw_all(scene: Node) -> void:
	for node: Node in [scene] + scene.find_children("*", _drawn_class):
		if node.is_class(_drawn_class):
			node.update_gizmos()


static func is_selected(node: Node) -> bool:
	return node in EditorInterface.get_selection().get_selected_nodes()


## How far the pointer is along a line in the node's own space, snapped.
static func reach_along(
	node: Node3D, from: Vector3, direction: Vector3, camera: Camera3D, pointer: Vector2
) -> float:
	var to_local := node.global_transform.affine_inverse()
	var eye := camera.project_ray_origin(pointer)
	var far := eye + camera.project_ray_normal(pointer) * camera.far
	var nearest := Geometry3D.get_closest_points_between_segments(
		from, from + direction * 1000.0, to_local * eye, to_local * far
	)
	return snappedf(nearest[0].distance_to(from), snap_step())


static func snap_step() -> float:
	if EditorInterface.is_node_3d_snap_enabled():
		return EditorInterface.get_node_3d_translate_snap()
	return FINE_STEP


## Ends a drag that has changed the properties in `before`: puts them back, or records the change.
static func end_drag(action: String, node: Node3D, before: Dictionary, cancel: bool) -> void:
	if cancel:
		for property: StringName in before:
			node.set(property, before[property])
		node.update_gizmos()
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action)
	for property: StringName in before:
		history.add_do_property(node, property, node.get(property))
		history.add_undo_property(node, property, before[property])
	history.commit_action()


## Godot's own gizmo materials are too faint to read against a lit level.
static func _paint(color: Color, through_walls: bool) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.disable_fog = true
	material.no_depth_test = through_walls
	return material
