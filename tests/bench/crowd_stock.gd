extends "res://tests/bench/crowd.gd"
## Agents of `NavigationServer3D` with avoidance. They have no nodes, and nothing draws them.

const GOAL_RANGE := 40.0
const PATHS_PER_TICK := 8

var _region := NavigationServer3D.region_create()
var _spots := PackedVector3Array()
var _agents: Array[RID] = []
var _places := PackedVector3Array()
var _paths: Array[PackedVector3Array] = []
var _cursors := PackedInt32Array()
var _query := NavigationPathQueryParameters3D.new()
var _result := NavigationPathQueryResult3D.new()


func _exit_tree() -> void:
	for rid: RID in _agents + [_region]:
		NavigationServer3D.free_rid(rid)


func _populate() -> void:
	var map := get_viewport().find_world_3d().navigation_map
	set_physics_process(false)
	NavigationServer3D.region_set_navigation_mesh(_region, _bake())
	NavigationServer3D.region_set_map(_region, map)
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or not NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()
	):
		await get_tree().physics_frame
	set_physics_process(true)
	for i in maxi(4000, n):
		_spots.append(level.free_point(rng))
	_query.map = map
	_query.metadata_flags = NavigationPathQueryParameters3D.PATH_METADATA_INCLUDE_NONE
	_places = _spots.slice(0, n)
	_paths.resize(n)
	_cursors.resize(n)
	for i in n:
		var agent := NavigationServer3D.agent_create()
		NavigationServer3D.agent_set_map(agent, map)
		NavigationServer3D.agent_set_radius(agent, RADIUS)
		NavigationServer3D.agent_set_max_speed(agent, SPEED)
		NavigationServer3D.agent_set_neighbor_distance(agent, 4.0)
		NavigationServer3D.agent_set_max_neighbors(agent, 10)
		NavigationServer3D.agent_set_time_horizon_agents(agent, 1.0)
		NavigationServer3D.agent_set_position(agent, _places[i])
		NavigationServer3D.agent_set_avoidance_enabled(agent, true)
		NavigationServer3D.agent_set_avoidance_callback(agent, _on_safe_velocity.bind(i))
		_agents.append(agent)
		_find_path(i)


func _step() -> void:
	super()
	var searches := PATHS_PER_TICK
	for i in n:
		var path := _paths[i]
		var cursor := _cursors[i]
		var velocity := Vector3.ZERO
		if cursor < path.size():
			var gap := path[cursor] - _places[i]
			gap.y = 0.0
			if gap.length_squared() < 0.25:
				_cursors[i] = cursor + 1
			velocity = gap.normalized() * SPEED
		elif searches > 0:
			searches -= 1
			_find_path(i)
		NavigationServer3D.agent_set_position(_agents[i], _places[i])
		NavigationServer3D.agent_set_velocity(_agents[i], velocity)


func _positions() -> PackedVector3Array:
	return _places


func _bake() -> NavigationMesh:
	var source := NavigationMeshSourceGeometryData3D.new()
	var ground := PlaneMesh.new()
	ground.size = Vector2.ONE * 2.0 * level.half
	source.add_faces(ground.get_faces(), Transform3D.IDENTITY)
	for box in level.boxes:
		var outline := PackedVector3Array([0, 1, 5, 4].map(box.get_endpoint))
		source.add_projected_obstruction(outline, -1.0, box.size.y + 1.0, false)
	var mesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	return mesh


func _find_path(i: int) -> void:
	var goal := Vector3.INF
	while goal.distance_to(_places[i]) > GOAL_RANGE:
		goal = _spots[rng.randi() % _spots.size()]
	_query.start_position = _places[i]
	_query.target_position = goal
	NavigationServer3D.query_path(_query, _result)
	_paths[i] = _result.path
	_cursors[i] = 0


func _on_safe_velocity(velocity: Vector3, i: int) -> void:
	velocity.y = 0.0
	_places[i] += velocity * DT
