extends "level_case.gd"
## Height maps, terrain addons, and geometry that a script hands over.

const StandIn := preload("terrain_stand_in.gd")


## The height of the level at a place, down to 0.5.
func height_at(x: float, z: float) -> float:
	var low := 0.5
	var high := 60.0
	for i in 14:
		var middle := (low + high) / 2.0
		if world.is_line_clear(Vector3(x, 60, z), Vector3(x, middle, z)):
			high = middle
		else:
			low = middle
	return high


func plateau(side: int, height: float) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	heights.resize(side * side)
	heights.fill(height)
	return heights


func test_a_height_map_follows_its_edits_holes_and_size():
	var map := HeightMapShape3D.new()
	map.map_width = 101
	map.map_depth = 101
	var heights := plateau(101, 5.0)
	map.map_data = heights
	solid(StaticBody3D.new(), map, Vector3.ZERO)
	solid(StaticBody3D.new(), map, Vector3(500, 0, 0))
	near(height_at(10, 0), 5.0, 0.01)
	for change in [[9.0, 9.0], [NAN, 0.5], [7.0, 7.0]]:
		heights[50 * 101 + 60] = change[0]
		map.map_data = heights
		near(height_at(10, 0), change[1], 0.01)
		near(height_at(510, 0), change[1], 0.01)
	map.map_width = 11
	map.map_depth = 11
	map.map_data = plateau(11, 3.0)
	near(Vector2(height_at(0, 0), height_at(10, 0)), Vector2(3, 0.5), 0.01)


func test_terrain_3d_is_solid_everywhere_with_its_spacing_seams_and_holes():
	var terrain := StandIn.new()
	terrain.vertex_spacing = 2.0
	var west := terrain.add_region(Vector2i(-1, 3), 5.0)
	terrain.add_region(Vector2i(0, 3), 9.0)
	west.punch(Vector2i(10, 10))
	west.height_map.set_pixel(21, 21, Color(13, 0, 0))
	add_child(terrain)
	var actor := soldier(Vector3(100, 12, 500))
	world.step(60)
	near(actor.position.y, 9.0, 0.01)
	near(height_at(-60, 400), 5.0, 0.01)
	near(height_at(-1, 400), 7.0, 0.01, "the last column leads to the next region")
	near(height_at(-108, 404), 0.5, 0.01, "a hole")
	near(height_at(-87, 425), 9.0, 0.01, "cells are split from their first corner to their last")
	near(height_at(140, 400), 0.5, 0.01, "no region")
	equal(shoot(actor, Vector3(95, 9, 500)).hits[0].collider, terrain)


func test_terrain_3d_follows_edits_new_regions_and_being_switched_off():
	var terrain := StandIn.new()
	var region := terrain.add_region(Vector2i.ZERO, 5.0)
	add_child(terrain)
	near(height_at(10, 20), 5.0, 0.01)
	region.height_map.set_pixel(10, 20, Color(8, 0, 0))
	terrain.data.maps_edited.emit(AABB(Vector3(10, 0, 20), Vector3.ZERO))
	near(height_at(10, 20), 8.0, 0.01)
	region.height_map.set_pixel(30, 30, Color(2, 0, 0))
	terrain.data.height_maps_changed.emit()
	near(height_at(30, 30), 2.0, 0.01)
	terrain.add_region(Vector2i(0, 1), 7.0)
	near(height_at(10, 63.5), 6.0, 0.01)
	terrain.collision_mode = 0
	world.step()
	near(height_at(10, 20), 0.5, 0.01)
	terrain.collision_mode = 1
	world.step()
	near(height_at(10, 20), 8.0, 0.01)
	terrain.free()
	near(height_at(10, 20), 0.5, 0.01)


func test_terrain_3d_that_cannot_be_read_is_named():
	expect_warning("height_map of the region at (2, 0)")
	var terrain := StandIn.new()
	terrain.add_region(Vector2i(2, 0), 5.0).height_map.convert(Image.FORMAT_RGB8)
	add_child(terrain)
	near(height_at(140, 10), 0.5, 0.01)


func test_a_script_hands_over_a_height_field_and_edits_it():
	var at := Transform3D(Basis.from_scale(Vector3(2, 1, 2)), Vector3(300, 1, 0))
	equal(world.set_height_field(&"hill", 65, plateau(65, 4.0), at, 1, &"gravel"), OK)
	near(height_at(360, 0), 5.0, 0.01)
	equal(world.edit_height_field(&"hill", Vector2i(62, 32), 1, [9.0]), OK)
	near(height_at(360, 0), 10.0, 0.01)
	equal(shoot(soldier(Vector3(300, 5, 0)), Vector3(305, 5, 0)).hits[0].surface, &"gravel")
	expect_error("the last column")
	equal(world.edit_height_field(&"hill", Vector2i(65, 0), 1, [9.0]), ERR_INVALID_PARAMETER)
	equal(world.remove_level_shape(&"hill"), OK)
	near(height_at(360, 0), 0.5, 0.01)


func test_a_script_hands_over_a_shape():
	var at := Transform3D(Basis.IDENTITY, Vector3(0, 5, 0))
	equal(world.set_level_shape(&"crate", box(Vector3.ONE * 2), at), OK)
	near(height_at(0, 0), 6.0, 0.01)
	expect_error("SeparationRayShape3D")
	equal(world.set_level_shape(&"crate", SeparationRayShape3D.new(), at), ERR_INVALID_PARAMETER)
	near(height_at(0, 0), 6.0, 0.01)


func test_a_large_grid_map_follows_cells_that_are_set_turned_and_cleared():
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for item in 2:
		grid.mesh_library.create_item(item)
		var half := Transform3D(Basis.IDENTITY, Vector3(0.5, 0, 0))
		grid.mesh_library.set_item_shapes(item, [box(Vector3(1, 1 + item, 2)), half])
	for i in 3000:
		grid.set_cell_item(Vector3i(i % 60 - 30, 2, floori(i / 60.0) - 25), 0)
	add_child(grid)
	var cell := Vector3i(-7, 2, -3)
	var about := grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI))
	world.auto_step = true
	for change in [[0, 0, 0.5, 5.5], [1, about, 6.0, 0.5], [-1, 0, 0.5, 0.5], [1, 0, 0.5, 6.0]]:
		grid.set_cell_item(cell, change[0], change[1])
		await frames(5)
		near(
			Vector2(height_at(-13.5, -5), height_at(-12.5, -5)), Vector2(change[2], change[3]), 0.01
		)
		near(height_at(59.5, 49), 5.5, 0.01, "the last cell")


func test_a_shape_that_changes_while_it_waits_to_be_connected_is_noticed():
	var shapes := []
	for i in 600:
		shapes.append(box(Vector3.ONE))
		solid(StaticBody3D.new(), shapes[i], Vector3(i * 3.0, 5, 0))
	check(blocks(Vector3(900, 5, 0)) and not blocks(Vector3(900, 6.5, 0)))
	shapes[300].size = Vector3(1, 4, 1)
	world.step()
	check(blocks(Vector3(900, 6.5, 0)))
