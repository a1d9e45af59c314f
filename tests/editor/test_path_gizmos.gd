@tool
extends "gizmo_case.gd"


func _block(at: Vector3, size: Vector3) -> void:
	var shape := BoxShape3D.new()
	shape.size = size
	add(CollisionShape3D.new(), {shape = shape}, add(StaticBody3D.new(), {position = at}))


func test_a_selected_probe_draws_the_mesh_the_path_and_the_gap():
	await open_scene()
	_block(Vector3(0, -0.5, 0), Vector3(20, 1, 20))
	_block(Vector3(0, 0.4, -7), Vector3(20, 0.8, 6))
	add(FlankPathArea.new(), {position = Vector3(6, 0, 6), is_forbidden = true})
	var probe = add(FlankPathProbe.new(), {target = Vector3(0, 0.8, -8)})
	check(not (await _lines(probe)).has("reach_plain"))
	EditorInterface.get_selection().add_node(probe)
	var lines = await _lines(probe)
	near(_bounds(lines.reach_plain).size.x, 20.0, 1.0)
	near(_bounds(lines.reach_forbidden).get_center(), Vector3(6, 0, 6), 0.8)
	near(_bounds(lines.reach_path).position.z, -3.5, 0.5)
	near(_bounds(lines.reach_gap).get_center().z, -4.0, 0.5)
	check("0.80 m is too high" in (await _gizmo(probe)).get_plugin().verdict(probe))

	await _drag(probe, 0, Vector3(3, 0, 0))
	equal((await _lines(probe)).reach_gap, [])


func test_an_area_is_sized_by_its_handles():
	await open_scene()
	var area = add(FlankPathArea.new())
	await _drag(area, 0, Vector3(5, 0, 0))
	near(_bounds((await _lines(area)).box).end, Vector3(5, 3, 2), 0.02)
