@tool
extends "gizmo_case.gd"


func test_an_anchor_shows_its_size_normal_and_permitted_peeks():
	await open_scene()
	var anchor = add(FlankCoverAnchor.new(), {width = 3.0, peek_left = true, peek_right = false})
	anchor.height = FlankCoverAnchor.HEIGHT_HIGH
	var lines = await _lines(anchor)
	near(_bounds(lines.face).size.x, 3.0, 0.001)
	near(_bounds(lines.face).end, Vector3(1.5, 1.9, 0.6), 0.05)
	near(_bounds(lines.peeks).position.x, -2.0, 0.001)
	check(_bounds(lines.peeks).end.x < 0.0, "no arrow on the right")

	anchor.height = FlankCoverAnchor.HEIGHT_LOW
	near(_bounds((await _lines(anchor)).face).end.y, 1.0, 0.05)


func test_an_anchor_draws_its_links_and_skips_broken_ones():
	await open_scene()
	add(FlankCoverAnchor.new(), {name = "Next", position = Vector3(6, 0, 0)})
	var anchor = add(FlankCoverAnchor.new(), {position = Vector3(1, 0, 0)})
	anchor.links = Array([^"../Next", ^"../Gone", ^""], TYPE_NODE_PATH, &"", null)
	near(_bounds((await _lines(anchor)).reach).size.x, 5.0, 0.001)


func test_dragging_an_end_of_an_anchor_leaves_the_other_and_can_be_undone():
	await open_scene()
	var anchor = add(FlankCoverAnchor.new(), {width = 2.0, height = FlankCoverAnchor.HEIGHT_LOW})
	await _drag(anchor, 1, Vector3(3, 0.5, 0))
	near(anchor.width, 4.0, 0.011)
	near(anchor.position, Vector3(1, 0, 0), 0.011)

	history_of(anchor).undo()
	equal([anchor.width, anchor.position], [2.0, Vector3.ZERO])


func test_an_end_dragged_past_the_other_leaves_a_narrow_anchor():
	await open_scene()
	var anchor = add(FlankCoverAnchor.new(), {width = 2.0})
	await _drag(anchor, 0, Vector3(4, 0.5, 0))
	near(anchor.width, 0.1, 0.001)


func test_a_cancelled_drag_changes_nothing():
	await open_scene()
	var anchor = add(FlankCoverAnchor.new(), {width = 2.0})
	var version := history_of(anchor).get_version()
	await _drag(anchor, 0, Vector3(-3, 0.5, 0), true)
	equal([anchor.width, anchor.position], [2.0, Vector3.ZERO])
	equal(history_of(anchor).get_version(), version)


func test_a_movers_travel_is_drawn_and_dragged_in_its_parents_space():
	await open_scene()
	var parent = add(Node3D.new(), {rotation_degrees = Vector3(0, 0, 90)})
	var mover = add(FlankMover.new(), {travel = Vector3(2, 0, 0)}, parent)
	mover.rotation_degrees.y = 40
	var handle = (await _gizmo(mover)).get_plugin().handles(mover)[0]
	near(mover.to_global(handle), Vector3(0, 2, 0), 0.001)

	await _drag(mover, 0, Vector3(-1, 3, 0))
	near(mover.travel, Vector3(3, 1, 0), 0.02)
	history_of(mover).undo()
	equal(mover.travel, Vector3(2, 0, 0))


func test_a_positive_turn_is_drawn_to_the_left():
	await open_scene()
	var mover = add(FlankMover.new(), {travel = Vector3.ZERO, turn_degrees = 90.0})
	near(_bounds((await _lines(mover)).path).get_center(), Vector3(-0.4, 0, -0.4), 0.1)


func test_a_hitbox_has_the_size_of_its_shape_and_the_colour_of_its_zone():
	await open_scene()
	var hitbox = add(FlankHitbox.new(), {zone = FlankHitbox.ZONE_HEAD}, add(FlankActor.new()))
	hitbox.size = Vector3(0.4, 1.0, 0.2)
	var sizes := {
		FlankHitbox.SHAPE_BOX: Vector3(0.4, 1.0, 0.2),
		FlankHitbox.SHAPE_SPHERE: Vector3(0.4, 0.4, 0.4),
		FlankHitbox.SHAPE_CAPSULE: Vector3(0.4, 1.0, 0.4),
	}
	for shape in sizes:
		hitbox.shape = shape
		near(_bounds((await _lines(hitbox)).head).size, sizes[shape], 0.001)


func test_an_actor_shows_what_its_components_add():
	await open_scene()
	var actor = add(FlankActor.new(), {position = Vector3(5, 1, 5)})
	var bare = await _lines(actor)
	equal(bare.keys(), ["eye", "hitboxes"])
	near(_bounds(bare.eye).get_center(), Vector3(0, 1.6, -0.4), 0.15)
	near(_bounds(bare.hitboxes).end.y, 1.8, 0.15)

	add(FlankMotor.new(), {radius = 0.3, standing_height = 2.0}, actor)
	add(FlankCover.new(), {snap_radius = 2.5}, actor)
	var lines = await _lines(actor)
	near(_bounds(lines.capsule).end, Vector3(0.3, 2.0, 0.3), 0.001)
	near(_bounds(lines.reach).size.x, 5.0, 0.001)


func test_a_weapon_shows_its_range_only_while_selected():
	await open_scene()
	var weapon = add(FlankWeapon.new(), {}, add(FlankActor.new()))
	equal(await _lines(weapon), {})

	EditorInterface.get_selection().add_node(weapon)
	near(_bounds((await _lines(weapon)).reach).position.z, -150.0, 0.001, "the default rifle")
	var definition := FlankWeaponDefinition.new()
	definition.primary = FlankFireMode.new()
	definition.primary.max_range = 80.0
	weapon.definition = definition
	near(_bounds((await _lines(weapon)).reach).position.z, -80.0, 0.001)
