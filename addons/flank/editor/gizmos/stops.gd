@tool
extends "gizmo.gd"
## The stops of a route or a schedule, joined in order.
##
## Each stop has a handle that moves it. The handle that follows a stop adds a new one when dragged.

const LIFT := Vector3(0.0, 0.1, 0.0)

var _stop_class: String
# The handle that is being dragged to add a stop, and where it is.
var _adding := -1
var _adding_to: Node3D
var _new_place := Vector3.ZERO


func _init(drawn_class: String, stop_class: String, color: Color) -> void:
	super(drawn_class, {"legs": color})
	_stop_class = stop_class


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	# A schedule's branches are timelines of their own.
	var timelines: Dictionary[StringName, PackedVector3Array] = {}
	for stop: Node3D in _stops(node):
		var branch: StringName = stop.get(&"branch") if stop is FlankAppointment else &""
		timelines[branch] = timelines.get(branch, PackedVector3Array())
		timelines[branch].append(stop.position + LIFT)
	var legs := PackedVector3Array()
	for branch in timelines:
		var places := timelines[branch]
		if branch.is_empty() and (node is FlankSchedule or node.get(&"is_loop")):
			places.append(places[0])
		for i in range(1, places.size()):
			var middle := places[i - 1].lerp(places[i], 0.6)
			legs += Outline.arrow(places[i - 1], middle) + Outline.path([middle, places[i]])
	return {"legs": legs}


## The stops, and then a place after each. Without stops there is one place, for the first.
func handles(node: Node3D) -> PackedVector3Array:
	var places := PackedVector3Array()
	for stop: Node3D in _stops(node):
		places.append(stop.position)
	var count := places.size()
	for i in range(1, count):
		places.append(places[i - 1].lerp(places[i], 0.5))
	places.append((places[count - 1] if count > 0 else Vector3.ZERO) + Vector3.FORWARD * 1.5)
	if node == _adding_to and _adding < places.size():
		places[_adding] = _new_place
	return places


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	var stops := _stops(gizmo.get_node_3d())
	return String(stops[id].name) if id < stops.size() else "New Stop"


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return handles(gizmo.get_node_3d())[id]


## The handle keeps its height.
func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var node := gizmo.get_node_3d()
	var to_local := node.global_transform.affine_inverse()
	var height := handles(node)[id].y
	var hit: Variant = Plane(Vector3.UP, height).intersects_ray(
		to_local * camera.project_ray_origin(pointer),
		to_local.basis * camera.project_ray_normal(pointer)
	)
	if hit == null:
		return
	var place := Vector3(snappedf(hit.x, snap_step()), height, snappedf(hit.z, snap_step()))
	var stops := _stops(node)
	if id < stops.size():
		stops[id].position = place
	else:
		_adding = id
		_adding_to = node
		_new_place = place
	node.update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	var node := gizmo.get_node_3d()
	var stops := _stops(node)
	if id < stops.size():
		end_drag("Move Stop", stops[id], {&"position": restore}, cancel)
	elif not cancel:
		_add(node, stops[id - stops.size()] if stops else null, handles(node)[id])
	_adding_to = null
	node.update_gizmos()


func _add(node: Node3D, after: Node3D, place: Vector3) -> void:
	var stop: Node3D = ClassDB.instantiate(_stop_class)
	stop.name = _stop_class.trim_prefix("Flank")
	stop.position = place
	if after is FlankAppointment:
		stop.set(&"branch", after.get(&"branch"))
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Add Stop", UndoRedo.MERGE_DISABLE, node)
	history.add_do_method(node, &"add_child", stop, true)
	history.add_do_method(node, &"move_child", stop, after.get_index() + 1 if after else 0)
	history.add_do_property(stop, &"owner", EditorInterface.get_edited_scene_root())
	history.add_do_reference(stop)
	history.add_undo_method(node, &"remove_child", stop)
	history.commit_action()


func _stops(node: Node3D) -> Array[Node]:
	return node.find_children("*", _stop_class, false, false)
