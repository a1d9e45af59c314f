extends "match_case.gd"
## The server loads a state that has other players than it has now.


func _world() -> FlankWorld:
	return server.get_node("../World")


func _walks(client: FlankNetwork):
	await settle(client)
	var actor := server.get_player_actor(client.multiplayer.get_unique_id())
	var start := actor.global_position
	client.local_actor.move_input = Vector2(1, 0)
	await until(func(): return actor.global_position.distance_to(start) > 1.0)


func _actors() -> int:
	return server.get_parent().find_children("*", "FlankActor", true, false).size()


func test_a_later_player_plays_on_a_returning_one_is_as_saved_and_an_absent_one_is_gone():
	await host()
	var returning := await join()
	var absent := await join()
	twin(returning.local_actor, server).health = 42
	var checkpoint := _world().save_state()
	returning.leave()
	absent.leave()
	await until(func(): return server.get_players().size() == 1)
	returning.join()
	await settle(returning)
	var later := await join()
	equal(_world().load_state(checkpoint), OK)
	await frames(60)
	await _walks(later)
	await _walks(returning)
	equal([returning.local_actor.health, later.local_actor.health, _actors()], [42, 100, 3])
	equal(twin(later.local_actor, server).name, later.local_actor.name, "an RPC needs one path")
	later.leave()
	await until(func(): return _actors() == 2)


func test_an_actor_that_the_game_made_for_a_later_player_stays():
	await host()
	server.spawns_players = false
	var checkpoint := _world().save_state()
	server.peer_joined.connect(
		func(player):
			var at := Transform3D(Basis(), Vector3(9, 0, 9))
			_world().spawn(&"soldier", at).controller_peer = player.peer_id
	)
	var later := await join()
	var actor: FlankActor = twin(later.local_actor, server)
	actor.health = 42
	equal(_world().load_state(checkpoint), OK)
	await frames(60)
	await _walks(later)
	equal([twin(later.local_actor, server), later.local_actor.health], [actor, 42])


func test_a_match_seats_those_who_are_here_and_nobody_else():
	await host(with_match)
	var returning := await join(with_match)
	var absent := await join(with_match)
	var checkpoint := _world().save_state()
	returning.leave()
	absent.leave()
	await until(func(): return people().size() == 1)
	returning.join()
	var later := await join(with_match)
	equal(_world().load_state(checkpoint), OK)
	await frames(60)
	await _walks(later)
	await _walks(returning)
	equal(people().size(), 3)
