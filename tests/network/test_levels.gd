extends "res://tests/network/network_case.gd"
## The showcase's own levels, online.

const ARENA := preload("res://scenes/arena/arena.tscn")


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


func test_the_arena_is_hosted_from_its_menu_and_bots_finish_a_round():
	var arena := machine(ARENA.instantiate())
	server = arena.get_node("Network")
	server.port = 0
	arena.get_node("Referee").winning_kills = 2
	arena.get_node("%Host").pressed.emit()
	var visitor := machine(ARENA.instantiate())
	visitor.get_node("Network").port = server.port
	visitor.get_node("Overlay/Menu/Rows/Join").pressed.emit()
	await settle(visitor.get_node("Network"))
	var referee := visitor.get_node("Referee")
	var names: Array = referee.fighters().map(func(fighter): return fighter.display_name)
	names.sort()
	equal(
		[names, visitor.get_node("%Menu").visible],
		[["Bot Flint", "Bot Moss", "Player", "Player 2"], false]
	)
	for second in 200:
		await frames(60)
		if referee.winner:
			break
	check(visitor.get_node("%Banner").text.ends_with("wins the round"))
	await until(func(): return referee.winner.is_empty())
	check(referee.fighters().all(func(fighter): return fighter.kills == 0))
