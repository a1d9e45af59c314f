@tool
extends "editor_case.gd"


func test_the_button_makes_a_map_and_then_bakes_into_it():
	await open_scene()
	var baker := add(FlankMapBaker.new())
	add(
		CollisionShape3D.new(),
		{shape = WorldBoundaryShape3D.new()},
		add(StaticBody3D.new(), {}, baker)
	)
	var start := add(FlankMapMarker.new(), {player = 0, position = Vector3(5, 0, 5)}, baker)
	EditorInterface.edit_node(baker)
	await settle()
	var maps := []
	for x in [5, 9]:
		start.position.x = x
		controls(EditorInterface.get_inspector(), "bake_button.gd")[0]._pressed()
		await settle()
		maps.append(baker.map)
		equal(baker.map.starts, [Vector2i(x, 5)])
	check(maps[0] == maps[1])
	history_of(scene).undo()
	equal(baker.map.starts, [Vector2i(5, 5)])
