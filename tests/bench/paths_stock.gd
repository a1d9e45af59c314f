extends "res://tests/bench/paths.gd"
## `NavigationServer3D.query_path`, on a mesh that is baked for the same body.

var _query := NavigationPathQueryParameters3D.new()
var _result := NavigationPathQueryResult3D.new()


func _prepare() -> void:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	# The whole number of cells that is nearest to Flank's radius. Two cells would shut most doorways.
	mesh.agent_radius = 0.25
	mesh.agent_height = 1.75
	mesh.agent_max_climb = 0.5
	mesh.agent_max_slope = 46.0
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, source, scenery)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	_query.map = region.get_navigation_map()
	_query.metadata_flags = NavigationPathQueryParameters3D.PATH_METADATA_INCLUDE_NONE
	# By default a search gives up before it has crossed this level.
	_query.path_search_max_polygons = 0
	await get_tree().physics_frame
	while NavigationServer3D.map_get_iteration_id(_query.map) == 0 or not _has(region):
		await get_tree().physics_frame
	is_ready = true


func _has(region: NavigationRegion3D) -> bool:
	var owner_id := NavigationServer3D.map_get_closest_point_owner(_query.map, Vector3.ZERO)
	return owner_id == region.get_rid()


func _find(from: Vector3, to: Vector3) -> PackedVector3Array:
	_query.start_position = from
	_query.target_position = to
	NavigationServer3D.query_path(_query, _result)
	return _result.path
