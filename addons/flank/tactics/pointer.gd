extends Node3D
## What the player points at: with the mouse, or with a gamepad the middle of the screen.

## The layers that can be pointed at.
@export_flags_3d_physics var ground_mask := 1
## How near to an actor counts as on it.
@export_range(0, 100, 1, "suffix:px") var grace := 24.0

var uses_gamepad := false
## Every actor of the level.
var actors: Array[FlankActor] = []

var _hiding_places: Array[FlankHidingPlace] = []
var _mouse := Vector2.ZERO


func _ready() -> void:
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	for type: String in ["FlankActor", "FlankHidingPlace"]:
		get_viewport().find_children("*", type, true, false).map(_on_node_added)


func _input(event: InputEvent) -> void:
	var push := event as InputEventJoypadMotion
	if event is InputEventMouse:
		_mouse = (event as InputEventMouse).position
		uses_gamepad = false
	elif event is InputEventJoypadButton or (push != null and absf(push.axis_value) > 0.3):
		uses_gamepad = true


func screen_position() -> Vector2:
	return get_viewport().get_visible_rect().size / 2.0 if uses_gamepad else _mouse


## Where a point is on the screen. One behind the camera is infinitely far off.
func project(point: Vector3) -> Vector2:
	var camera := get_viewport().get_camera_3d()
	if camera == null or camera.is_position_behind(point):
		return Vector2.INF
	return camera.unproject_position(point)


## The level under the pointer, or Vector3.INF.
func ground() -> Vector3:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return Vector3.INF
	var from := camera.project_ray_origin(screen_position())
	var to := from + camera.project_ray_normal(screen_position()) * camera.far
	var query := PhysicsRayQueryParameters3D.create(from, to, ground_mask)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	while hit and (hit.collider is FlankActor or hit.collider is PhysicalBone3D):
		query.exclude += [hit.rid]
		hit = get_world_3d().direct_space_state.intersect_ray(query)
	return hit.get("position", Vector3.INF)


func actor() -> FlankActor:
	return _nearest(actors)


func hiding_place() -> FlankHidingPlace:
	return _nearest(_hiding_places)


func _nearest(nodes: Array) -> Node3D:
	var nearest: Node3D
	var least := grace
	var at := screen_position()
	for node: Node3D in nodes:
		var feet := project(node.global_position)
		var head := project(node.global_position + Vector3.UP * 1.6)
		var gap := Geometry2D.get_closest_point_to_segment(at, feet, head).distance_to(at)
		if gap < least and node.is_visible_in_tree():
			nearest = node
			least = gap
	return nearest


func _on_node_added(node: Node) -> void:
	if node is FlankActor and node.get_viewport() == get_viewport():
		actors.append(node)
	elif node is FlankHidingPlace and node.get_viewport() == get_viewport():
		_hiding_places.append(node)


func _on_node_removed(node: Node) -> void:
	if node is FlankActor:
		actors.erase(node)
	elif node is FlankHidingPlace:
		_hiding_places.erase(node)
