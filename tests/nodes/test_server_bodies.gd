extends "level_case.gd"
## Bodies that are made through PhysicsServer3D, as terrain addons make them.

const SPOT := Vector3(0, 5, 0)

var rids: Array[RID] = []


func _exit_tree():
	for rid in rids:
		PhysicsServer3D.free_rid(rid)


func make_body(shape: RID, at: Vector3, owner_node: Object = null) -> RID:
	var body := PhysicsServer3D.body_create()
	rids.push_front(body)
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape)
	move(body, at)
	if owner_node:
		PhysicsServer3D.body_attach_object_instance_id(body, owner_node.get_instance_id())
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	return body


func move(body: RID, to: Vector3):
	var state := PhysicsServer3D.BODY_STATE_TRANSFORM
	PhysicsServer3D.body_set_state(body, state, Transform3D(Basis.IDENTITY, to))


func destroy(body: RID):
	rids.erase(body)
	PhysicsServer3D.free_rid(body)


## Keeps a shape alive for as long as the test.
func kept(shape: Shape3D) -> RID:
	set_meta("shape%d" % shape.get_rid().get_id(), shape)
	return shape.get_rid()


func test_every_kind_of_shape_comes_and_goes():
	var convex := ConvexPolygonShape3D.new()
	convex.points = BoxMesh.new().get_faces()
	var shapes := [box(Vector3.ONE), SphereShape3D.new(), CapsuleShape3D.new(), convex]
	for shape in shapes + [CylinderShape3D.new(), BoxMesh.new().create_trimesh_shape()]:
		var body := make_body(shape.get_rid(), SPOT)
		world.step(2)
		world.step()
		check(blocks(SPOT + Vector3.RIGHT * 0.45), shape.get_class())
		check(not blocks(SPOT + Vector3.RIGHT * 0.55), shape.get_class())
		destroy(body)
		world.step()
		check(not blocks(SPOT), shape.get_class())


func test_chunks_of_voxel_terrain_come_and_go_in_a_running_game():
	var ball := SphereMesh.new()
	var chunks := []
	world.auto_step = true
	await frames(2)
	for i in 40:
		chunks.append(make_body(kept(ball.create_trimesh_shape()), SPOT + Vector3.RIGHT * i * 2))
	await frames(3)
	for i in range(0, 40, 2):
		check(blocks(SPOT + Vector3.RIGHT * i * 2), str(i))
		destroy(chunks[i])
	await frames(12)
	for i in 40:
		equal(blocks(SPOT + Vector3.RIGHT * i * 2), i % 2 == 1, str(i))


func test_a_body_is_followed_as_it_moves_and_changes_its_layers_and_shapes():
	var shape := box(Vector3.ONE)
	var body := make_body(kept(shape), SPOT)
	for x in [0.0, 0.4, 30.0, 0.0]:
		move(body, SPOT + Vector3.RIGHT * x)
		await frames(1)
		world.step()
		check(
			blocks(SPOT + Vector3.RIGHT * x) and not blocks(SPOT + Vector3.RIGHT * (x - 0.6)),
			str(x)
		)
	shape.size.y = 4
	PhysicsServer3D.body_add_shape(body, shape.get_rid(), Transform3D(Basis(), Vector3.RIGHT * 5))
	world.step()
	check(blocks(SPOT + Vector3.UP * 1.8) and blocks(SPOT + Vector3.RIGHT * 5))
	for is_disabled in [true, false]:
		PhysicsServer3D.body_set_shape_disabled(body, 1, is_disabled)
		await frames(1)
		world.step()
		world.step()
		equal([blocks(SPOT), blocks(SPOT + Vector3.RIGHT * 5)], [true, not is_disabled])
	world.sight_mask = 1
	PhysicsServer3D.body_set_collision_layer(body, 2)
	world.step()
	check(not blocks(SPOT))


## The addon HTerrain has one such body for all of its ground.
func test_a_height_map_holds_an_actor_follows_edits_and_reports_its_owner():
	var heights := PackedFloat32Array()
	heights.resize(513 * 513)
	heights.fill(5.0)
	var data := {width = 513, depth = 513, heights = heights, min_height = 0.0, max_height = 9.0}
	var shape := PhysicsServer3D.heightmap_shape_create()
	rids.append(shape)
	PhysicsServer3D.shape_set_data(shape, data)
	var terrain := Node3D.new()
	terrain.set_meta("flank_surface", "gravel")
	add_child(terrain)
	make_body(shape, Vector3(256, 0, 256), terrain)
	var actor := soldier(Vector3(400, 6, 400))
	world.step(60)
	near(actor.position.y, 5.0, 0.01)
	var hit = shoot(actor, Vector3(405, 5, 400)).hits[0]
	equal([hit.collider, hit.surface], [terrain, &"gravel"])
	check(not blocks(Vector3(300, 7, 300)))
	data.heights = heights.duplicate()
	data.heights[300 * 513 + 300] = 9.0
	PhysicsServer3D.shape_set_data(shape, data)
	world.step()
	check(blocks(Vector3(300, 7, 300)))


func test_shapes_that_a_script_adds_to_a_node_count():
	var body := block(Vector3(20, 5, 0), Vector3.ONE)
	var owner_id := body.create_shape_owner(self)
	body.shape_owner_add_shape(owner_id, box(Vector3.ONE))
	body.shape_owner_set_transform(owner_id, Transform3D(Basis(), Vector3.RIGHT * 3))
	var aside := Transform3D(Basis(), Vector3.RIGHT * 6)
	PhysicsServer3D.body_add_shape(body.get_rid(), kept(box(Vector3.ONE)), aside)
	world.step()
	check(
		blocks(Vector3(23, 5, 0)) and blocks(Vector3(26, 5, 0)) and not blocks(Vector3(24.5, 5, 0))
	)


func test_the_bodies_of_actors_grids_and_csg_are_not_taken_twice():
	var actor := soldier(Vector3(0, 0, 0))
	var wall := CSGBox3D.new()
	wall.position = SPOT
	wall.use_collision = true
	add_child(wall)
	world.auto_step = true
	await frames(20)
	check(not blocks(actor.position + Vector3.UP))
	equal(Performance.get_custom_monitor("Flank/bodies"), 2.0)


func test_a_rigid_body_is_followed_again_when_it_wakes():
	for i in 1500:
		block(Vector3(20 + i, 5, 0), Vector3.ONE * 0.5)
	var crate := solid(RigidBody3D.new(), box(Vector3.ONE), Vector3(0, 0.5, 0))
	world.auto_step = true
	await frames(90)
	check(crate.sleeping)
	crate.apply_central_impulse(Vector3.UP * 20)
	await frames(5)
	check(blocks(crate.position) and not blocks(Vector3(0, 0.1, 0)), str(crate.position))


func test_a_chunk_from_a_pool_leaves_what_lay_on_it_behind():
	var chunk := make_body(kept(box(Vector3(8, 1, 8))), SPOT)
	var pickup := FlankPickup.new()
	pickup.position = SPOT + Vector3.UP * 0.8
	add_child(pickup)
	world.step(2)
	move(chunk, SPOT + Vector3.RIGHT * 64.0)
	world.step(60)
	await frames(2)
	check(blocks(SPOT + Vector3.RIGHT * 64.0) and not blocks(SPOT))
	near(pickup.position.x, 0.0, 0.01)
	near(pickup.position.y, 0.3, 0.01)


func test_a_body_is_found_in_the_same_tick_whatever_else_the_game_makes():
	var waits := []
	for makes_meshes in [false, true]:
		world.step()
		var first: int = world.tick
		var body := make_body(kept(box(Vector3.ONE)), SPOT)
		world.auto_step = true
		while not blocks(SPOT) and world.tick < first + 60:
			if makes_meshes:
				RenderingServer.free_rid(RenderingServer.mesh_create())
			await get_tree().physics_frame
		world.auto_step = false
		waits.append(world.tick - first)
		destroy(body)
	equal(waits[0], waits[1])
	check(waits[0] <= 5, str(waits))
