extends "res://tests/nodes/level_case.gd"
## Ladders, water and the traversal node.

const PREFABS := "res://addons/flank/prefabs/traversal/%s.tscn"


func test_a_ladder_is_climbed_by_an_actor_who_has_only_a_motor():
	block(Vector3(0, 2, -6), Vector3(6, 4, 8))
	var ladder: FlankLadder = load(PREFABS % "ladder").instantiate()
	ladder.height = 4.0
	ladder.position.z = -2.0
	add_child(ladder)
	var actor := soldier()
	actor.move_input = Vector2.UP
	world.step(60)
	check(actor.has_tag(&"state.traversal.climbing"))
	world.step(110)
	near(actor.simulated_position.y, 4.0, 0.05)
	equal(ladder.get_node("Look").multimesh.instance_count, 15)


func test_a_vault_signals_and_goes_on_after_a_load():
	block(Vector3(0, 0.55, -1), Vector3(6, 1.1, 0.4))
	var traversal := FlankTraversal.new()
	var actor := actor_with([FlankMotor.new(), traversal])
	var changes := record(traversal.state_changed)
	world.step(2)
	actor.move_input = Vector2.UP
	actor.get_child(0).jump()
	world.step(8)
	equal(traversal.state, FlankTraversal.STATE_VAULTING)
	var saved := world.save_state()
	world.step(60)
	var end := actor.simulated_position
	check(end.z < -2.0)
	equal(changes.map(func(change): return [change.state, change.actor]), [[2, actor], [0, actor]])
	equal(world.load_state(saved), OK)
	equal(traversal.state, FlankTraversal.STATE_VAULTING)
	world.step(60)
	equal(actor.simulated_position, end)


func test_a_diver_loses_breath_and_sees_that():
	var water: FlankWater = load(PREFABS % "water").instantiate()
	water.size = Vector3(10, 5, 10)
	water.position.y = 5.0
	add_child(water)
	var traversal: FlankTraversal = load(PREFABS % "kit").instantiate()
	actor_with([FlankMotor.new(), traversal])
	world.step(60)
	await frames(2)
	equal(traversal.state, FlankTraversal.STATE_DIVING)
	near(traversal.breath, 0.95, 0.01)
	check(traversal.get_node("DivingView").visible)
	world.step(400)
	await frames(2)
	equal([traversal.state, traversal.breath], [FlankTraversal.STATE_SWIMMING, 1.0])
	check(not traversal.get_node("DivingView").visible)


func test_a_fall_hurts_only_an_actor_with_the_node():
	var plain := actor_with([FlankMotor.new()], Vector3(0, 8, 0))
	var trained := actor_with([FlankMotor.new(), FlankTraversal.new()], Vector3(3, 8, 0))
	var wounds := record(trained.damaged)
	world.step(120)
	equal([plain.health, wounds.map(func(damage): return damage.type)], [100.0, [&"fall"]])
	near(trained.health, 50.0, 3.0)


func test_an_enemy_crosses_a_link_by_a_games_own_way_of_moving():
	block(Vector3(0, 2.5, 2), Vector3(4, 5, 8))
	block(Vector3(0, 2.5, -14), Vector3(4, 5, 8))
	block(Vector3(1.2, 5, -6), Vector3(1, 10, 12))
	var zone := FlankZone.new()
	zone.zone_name = &"wall_run"
	zone.size = Vector3(4, 10, 9)
	zone.position.z = -6.0
	add_child(zone)
	var link: Node3D = ClassDB.instantiate(&"NavigationLink3D")
	link.start_position = Vector3(0.1, 5, -1.4)
	link.end_position = Vector3(0.1, 5, -11)
	link.set_meta(&"flank_action", &"wall_run")
	add_child(link)
	var combatant := FlankCombatant.new()
	var actor := actor_with([FlankMotor.new(), combatant], Vector3(0, 5, 4))
	actor.abilities = [preload("res://scenes/range/abilities/wall_run.tres")]
	var uses := record(actor.ability_activated)
	world.step(2)
	combatant.set_post(Vector3(-1, 5, -16))
	world.step(400)
	near(actor.simulated_position, Vector3(-1, 5, -16), 1.0)
	equal(uses.size(), 1)
