extends "level_case.gd"

var actor: FlankActor
var cover: FlankCover
var anchor: FlankCoverAnchor


func _ready():
	block(Vector3(0, 1, -0.25), Vector3(2.4, 2, 0.5))
	anchor = FlankCoverAnchor.new()
	add_child(anchor)
	actor = soldier(Vector3(0, 0, 1.2))
	cover = actor.get_node("Cover")


func test_it_snaps_slides_to_the_end_and_leaves():
	var changes := record(cover.anchor_changed)
	cover.enter()
	world.step(30)
	equal(cover.anchor, anchor)
	actor.move_input = Vector2(1, 0)
	world.step(120)
	near(actor.position.x, 1.2, 0.01)
	cover.leave()
	world.step()
	equal(changes.map(func(spot): return spot.anchor), [anchor, null])


func test_a_lean_needs_cover_and_a_permitted_side():
	var refusals := record(actor.refused)
	anchor.peek_left = false
	cover.lean(FlankCover.LEAN_RIGHT)
	world.step(5)
	cover.enter()
	world.step(40)
	near(cover.peek_position - actor.position, Vector3(0.5, 0, 0.15), 0.001)
	near(actor.eye_transform.origin, cover.peek_position + Vector3.UP * 1.65, 0.001)
	cover.lean(FlankCover.LEAN_LEFT)
	world.step(5)
	equal(refusals, [[&"lean", &"lean-blocked"], [&"lean", &"lean-blocked"]])


func test_ticks_that_run_by_themselves_notice_a_moved_anchor_and_a_moved_parent():
	var holder := Node3D.new()
	add_child(holder)
	anchor.reparent(holder)
	world.auto_step = true
	for moved in [anchor, holder]:
		for offset in [30.0, 0.0]:
			moved.position.x = offset
			await frames(3)
			equal(cover.can_enter(), offset == 0.0)


func test_an_anchor_can_be_moved_and_freed_in_play():
	anchor.position.x = 30
	world.step()
	check(not cover.can_enter())
	anchor.position.x = 0
	cover.enter()
	world.step(10)
	check(cover.is_in_cover())
	anchor.free()
	world.step()
	equal([cover.anchor, cover.is_in_cover()], [null, false])


func test_the_best_cover_is_on_the_far_side_from_the_threat():
	var spot := cover.find_best(Vector3(0, 1.6, -10))
	equal(spot.anchor, anchor)
	check(not world.is_line_clear(Vector3(0, 1.6, -10), spot.position + Vector3.UP * 1.5))
	equal(cover.find_best(Vector3(0, 1.6, 10)), null)


func test_generated_anchors_can_be_entered():
	anchor.free()
	for made in FlankCoverAnchor.generate(self):
		add_child(made)
	cover.enter()
	world.step(30)
	near(cover.anchor.global_basis.z, Vector3.BACK, 0.001)
	equal(cover.anchor.height, FlankCoverAnchor.HEIGHT_HIGH)


func test_what_moves_gets_no_anchors():
	var mover := FlankMover.new()
	add_child(mover)
	block(Vector3(10, 1, 0), Vector3(3, 2, 3), mover)
	solid(RigidBody3D.new(), box(Vector3(3, 2, 3)), Vector3(-10, 1, 0))
	for made in FlankCoverAnchor.generate(self):
		check(absf(made.position.x) < 2)
		made.free()


func test_a_breakable_wall_gets_anchors():
	var wall := FlankBreakable.new()
	wall.position.x = 30
	add_child(wall)
	var made := FlankCoverAnchor.generate(self)
	check(made.any(func(one): return absf(one.position.x - 30) < 3))
	for one in made:
		one.free()
