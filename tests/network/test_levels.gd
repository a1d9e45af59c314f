extends "res://tests/network/network_case.gd"
## The showcase's own levels, online.

const ARENA := preload("res://scenes/arena/arena.tscn")
const Replays := preload("res://scenes/arena/replays.gd")


func _enter_tree():
	Replays.folder = "user://test_replays"


func _range() -> FlankNetwork:
	var scene: Node = load("res://scenes/range/range.tscn").instantiate()
	var network: FlankNetwork = named(FlankNetwork.new(), "Network", scene)
	network.port = server.port if server else 0
	machine(scene)
	return network


func test_one_node_makes_the_range_a_multiplayer_game():
	server = _range()
	server.host()
	await frames(30)
	var client := _range()
	client.join()
	await settle(client)
	var own := client.local_actor
	var placed: FlankActor = client.get_node("../Player")
	equal([server.local_actor.name, client.get_player_actor(1)], [&"Player", placed])
	equal(client.get_viewport().get_camera_3d(), own.get_node("Camera"))
	equal(server.get_viewport().get_camera_3d(), server.local_actor.get_node("Camera"))
	equal([own.get_node("Hud").visible, placed.get_node("Hud").visible], [true, false])
	check(not placed.get_node("Character").shadow_only)

	var corrections := client.get_stats().corrections
	own.activate_ability(&"dash")
	server.local_actor.move_input = Vector2(-1, 0)
	server.local_actor.stance = FlankMotor.STANCE_CROUCHED
	await frames(45)
	var animator: FlankAnimator = placed.get_node("Character/Animator")
	check(animator.get_value(&"speed") > 1.0 and animator.get_value(&"crouched") == 1.0)
	equal(client.get_stats().corrections, corrections)

	twin(own, server).teleport(Vector3(0, 0.02, 0))
	await frames(30)
	var dummy: FlankActor = client.get_node("../Lanes/Near")
	own.aim_at(dummy.global_position + Vector3.UP * 1.2)
	own.weapon.pull_trigger()
	await until(func(): return not dummy.is_alive())
	own.weapon.release_trigger()
	check(not twin(dummy, server).is_alive())
	await until(dummy.is_alive)
	await frames(600)

	client.leave()
	await frames(5)
	equal(client.get_viewport().get_camera_3d(), placed.get_node("Camera"))


func test_the_arena_is_hosted_from_its_menu_and_a_visitor_sees_the_match_to_its_end():
	var arena := machine(ARENA.instantiate())
	server = arena.network
	server.port = 0
	await frames(2)
	arena.get_node("Menus/%Host").pressed.emit()
	var visitor := machine(ARENA.instantiate())
	visitor.network.port = server.port
	await frames(2)
	visitor.get_node("Menus/%Join").pressed.emit()
	var seen: FlankMatch = visitor.game
	await until(func(): return seen.get_local_player() != null)
	equal([seen.phase, seen.get_local_player().team], [FlankMatch.PHASE_WARM_UP, 1])
	var refusals := record(seen.request_refused)
	seen.choose_loadout(seen.get_local_player().id, &"spy")
	seen.choose_loadout(seen.get_local_player().id, &"sniper")
	await until(func(): return refusals and seen.get_local_player().choice == &"sniper")
	equal(refusals[0].what, &"not-offered")

	var rules: FlankRuleset = arena.game.ruleset.duplicate()
	rules.score_limit = 2
	rules.team_size = 3
	arena.play(rules)
	arena.game.begin()
	var ends := record(seen.ended)
	await settle(visitor.network)
	# Not every death scores: one can be the player's own doing, or come after the end.
	var deaths := func():
		return seen.get_players().reduce(func(sum, one): return sum + one.deaths, 0)
	var earlier: int = deaths.call()
	var kills := record(seen.player_killed)
	equal(seen.get_players().size(), 6)
	for second in 120:
		await frames(60)
		if ends:
			break
	equal([ends[0].team, ends[0].what], [arena.game.winner, &"score"])
	equal([0, 1].map(seen.get_score), [0, 1].map(arena.game.get_score))
	await until(func(): return kills and kills.size() == deaths.call() - earlier)
	await until(visitor.get_node("Menus/%Home").is_visible_in_tree)
	check(not visitor.get_node("Menus/%Again").visible)
