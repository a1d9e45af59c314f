extends "level_case.gd"

const SPOT := Vector3(0, 5, 0)


func test_every_kind_of_shape_blocks_sight_and_no_more():
	var convex := ConvexPolygonShape3D.new()
	convex.points = BoxMesh.new().get_faces()
	var shapes := [box(Vector3.ONE), SphereShape3D.new(), CapsuleShape3D.new(), convex]
	for shape in shapes + [CylinderShape3D.new(), BoxMesh.new().create_trimesh_shape()]:
		var body := solid(StaticBody3D.new(), shape, SPOT)
		check(blocks(SPOT + Vector3.RIGHT * 0.45), shape.get_class())
		check(not blocks(SPOT + Vector3.RIGHT * 0.55), shape.get_class())
		body.free()
		check(not blocks(SPOT), shape.get_class())


func test_a_height_map_has_the_ground_that_godot_has():
	var map := HeightMapShape3D.new()
	map.map_width = 4
	map.map_depth = 3
	map.map_data = [0, 1, 0, 2, 1, 3, 0, 1, 2, 0, 1, 0]
	solid(StaticBody3D.new(), map, SPOT)
	await frames(2)
	for at in [Vector3(-1.2, 0, -0.6), Vector3(0.3, 0, 0.4), Vector3(0.8, 0, -0.2)]:
		var query := PhysicsRayQueryParameters3D.create(at + Vector3.UP * 20, at)
		var point: Vector3 = get_world_3d().direct_space_state.intersect_ray(query).position
		check(world.is_line_clear(query.from, point + Vector3.UP * 0.05), str(at))
		check(not world.is_line_clear(query.from, point + Vector3.DOWN * 0.05), str(at))


func test_a_world_boundary_is_a_floor():
	var boundary := WorldBoundaryShape3D.new()
	boundary.plane = Plane(Vector3.UP, 2.0)
	solid(StaticBody3D.new(), boundary, Vector3.ZERO)
	var actor := soldier(SPOT)
	world.step(90)
	near(actor.position.y, 2.0, 0.01)


func test_a_collision_polygon_keeps_its_notch():
	var polygon := CollisionPolygon3D.new()
	polygon.polygon = [
		Vector2(0, 0), Vector2(2, 0), Vector2(2, 1), Vector2(1, 1), Vector2(1, 2), Vector2(0, 2)
	]
	var body := StaticBody3D.new()
	body.position = SPOT
	body.add_child(polygon)
	add_child(body)
	check(blocks(SPOT + Vector3(0.5, 1.5, 0)))
	check(not blocks(SPOT + Vector3(1.5, 1.5, 0)))


func test_csg_is_solid_at_once_and_follows_its_cuts():
	var wall := CSGBox3D.new()
	wall.size = Vector3(4, 4, 0.2)
	wall.position = SPOT
	wall.use_collision = true
	add_child(wall)
	check(blocks(SPOT))
	var window := CSGBox3D.new()
	window.operation = CSGShape3D.OPERATION_SUBTRACTION
	wall.add_child(window)
	check(not blocks(SPOT))
	window.position.x = 1.0
	await frames(2)
	world.step()
	check(blocks(SPOT) and not blocks(SPOT + Vector3.RIGHT))
	wall.use_collision = false
	world.step()
	check(not blocks(SPOT))


func test_a_grid_map_follows_its_cells():
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box(Vector3(2, 2, 2)), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(0, 2, 0), 0)
	add_child(grid)
	check(blocks(Vector3(1, 5, 0)) and not blocks(Vector3(3, 5, 0)))
	grid.set_cell_item(Vector3i(0, 2, 0), GridMap.INVALID_CELL_ITEM)
	grid.set_cell_item(Vector3i(1, 2, 0), 0)
	world.step()
	check(not blocks(Vector3(1, 5, 0)) and blocks(Vector3(3, 5, 0)))


func test_nested_rotated_and_scaled_transforms_count():
	var holder := Node3D.new()
	holder.position = SPOT
	holder.rotation_degrees.z = 90
	holder.scale = Vector3.ONE * 2
	add_child(holder)
	block(Vector3(1, 0, 0), Vector3(1, 0.2, 1), holder)
	check(blocks(SPOT + Vector3(0.15, 2.9, 0)))
	check(not blocks(SPOT + Vector3(0.25, 2.0, 0)) and not blocks(SPOT + Vector3(0, 3.1, 0)))


func test_a_body_that_moves_grows_or_is_switched_off_is_followed():
	var door := block(SPOT, Vector3.ONE)
	var collider: CollisionShape3D = door.get_child(0)
	world.step()
	door.position.x = 3
	world.step()
	check(not blocks(SPOT) and blocks(door.position))
	collider.shape.size.x = 8
	check(blocks(SPOT))
	for change in [[collider, "disabled", true], [door, "process_mode", PROCESS_MODE_DISABLED]]:
		var before = change[0].get(change[1])
		change[0].set(change[1], change[2])
		world.step()
		check(not blocks(SPOT), change[1])
		change[0].set(change[1], before)
		world.step()
		check(blocks(SPOT), change[1])


func test_a_still_body_among_hundreds_is_noticed_in_its_turn():
	var blocks_made := []
	for i in 300:
		blocks_made.append(block(Vector3(20 + i, 5, 0), Vector3.ONE * 0.5))
	world.auto_step = true
	await frames(2)
	blocks_made[150].position = SPOT
	await frames(6)
	check(blocks(SPOT))


func test_a_falling_rigid_body_is_followed():
	var crate := solid(RigidBody3D.new(), box(Vector3.ONE), SPOT)
	world.auto_step = true
	await frames(120)
	check(not blocks(SPOT) and blocks(crate.position))
	near(crate.position.y, 0.5, 0.05)


func test_movement_bullets_and_sight_each_have_a_mask():
	var fence := block(Vector3(0, 1, -2), Vector3(6, 4, 0.2))
	fence.collision_layer = 2
	world.sight_mask = 1
	world.bullet_mask = 1
	var shooter := soldier()
	var victim := target(Vector3(0, 0, -6))
	check(not blocks(fence.position))
	shoot(shooter, Vector3(0, 1.2, -6))
	equal(victim.health, 65.0)
	shooter.move_input = Vector2(0, -1)
	world.step(60)
	check(shooter.position.z > -2)
	world.movement_mask = 1
	world.step(30)
	check(shooter.position.z < -2.5)


func test_areas_and_the_bodies_of_actors_are_not_level():
	solid(Area3D.new(), box(Vector3.ONE), SPOT)
	var body := solid(CharacterBody3D.new(), CapsuleShape3D.new(), SPOT)
	check(blocks(SPOT))
	var actor := target(Vector3.ZERO, body)
	block(Vector3.ZERO, Vector3.ONE, actor)
	check(not blocks(SPOT))
	actor.free()
	check(blocks(SPOT))


func test_what_cannot_be_mirrored_is_named():
	expect_warning("Feeler")
	var body := solid(CharacterBody3D.new(), SeparationRayShape3D.new(), SPOT)
	body.get_child(0).name = "Feeler"
	check(not blocks(SPOT))


func test_another_viewport_has_a_level_of_its_own():
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	block(SPOT, Vector3.ONE, viewport)
	var other := FlankWorld.new()
	viewport.add_child(other)
	check(not blocks(SPOT))
	check(not other.is_line_clear(SPOT + Vector3.BACK * 4, SPOT))


func test_a_query_while_a_body_is_leaving_does_not_keep_it():
	var wall := block(SPOT, Vector3.ONE)
	check(blocks(SPOT))
	child_exiting_tree.connect(func(_node): blocks(SPOT), CONNECT_ONE_SHOT)
	wall.free()
	world.step()
	check(not blocks(SPOT))


func test_a_floor_stays_solid_under_an_actor_that_hangs_from_it():
	target(Vector3(5, 0.5, 0), ground)
	var actor := soldier()
	world.step(30)
	equal(actor.position, Vector3.ZERO)


func test_a_surface_that_looks_misspelt_gets_a_warning():
	expect_warning('no surface "Metl", so it counts as concrete. Did you mean "metal"?')
	for surface in ["Metl", "metal", "lava"]:
		var body := StaticBody3D.new()
		body.set_meta("flank_surface", surface)
		solid(body, box(Vector3.ONE), Vector3.UP)
	world.step()
	check(blocks(Vector3.UP))
