extends "res://tests/network/network_case.gd"
## Connecting, being refused and leaving, over each transport.


func _reasons(events: Array) -> Array:
	return events.map(func(event): return event.reason)


## Walks, and calls an RPC and sends bytes of the game's own beside Flank's.
func _play(client: FlankNetwork):
	var own := client.local_actor
	var packets := record(server.multiplayer.peer_packet)
	var start := own.global_position
	own.move_input = Vector2(1, 0)
	own.greet.rpc_id(1, "hello")
	client.multiplayer.send_bytes(PackedByteArray([7, 7]), 1)
	await until(func(): return twin(own, server).global_position.distance_to(start) > 3.0)
	equal(twin(own, server).greetings, ["hello"])
	equal(packets.filter(func(packet): return packet[1][0] == 7).size(), 1)
	equal([server.role, client.role], [FlankNetwork.ROLE_SERVER, FlankNetwork.ROLE_CLIENT])


func test_a_game_runs_over_enet_beside_its_own_rpc():
	await host()
	await _play(await join())


func test_a_game_runs_over_a_websocket_peer_of_its_own():
	server = level()
	var listener := WebSocketMultiplayerPeer.new()
	var port := _free_tcp_port()
	equal(listener.create_server(port, "127.0.0.1"), OK)
	server.multiplayer.multiplayer_peer = listener
	var client := level()
	var caller := WebSocketMultiplayerPeer.new()
	caller.create_client("ws://127.0.0.1:%d" % port)
	client.multiplayer.multiplayer_peer = caller
	await settle(client)
	await _play(client)
	var left := record(server.peer_left)
	client.leave()
	await until(func(): return left)
	await frames(90)
	equal(
		caller.get_connection_status(),
		MultiplayerPeer.CONNECTION_CONNECTED,
		"it is the game's to close"
	)
	caller.close()
	listener.close()


func _free_tcp_port() -> int:
	var probe := TCPServer.new()
	probe.listen(0, "127.0.0.1")
	var port := probe.get_local_port()
	probe.stop()
	return port


func test_a_client_leaves_and_joins_again_and_then_the_host_leaves():
	await host()
	var joins := record(server.peer_joined)
	var client := await join(func(root): root.get_node("Network").player_name = "Ada\n")
	var endings := record(client.session_ended)
	var leaves := record(server.peer_left)
	equal([joins[0].player_name, joins[0].actor], ["Ada", twin(client.local_actor, server)])
	client.leave()
	await until(func(): return leaves)
	await frames(2)
	equal(
		[client.role, client.local_actor, joins[0].actor], [FlankNetwork.ROLE_OFFLINE, null, null]
	)
	equal(client.join(), OK)
	await settle(client)
	await _play(client)
	server.leave()
	await until(func(): return endings.size() == 2)
	equal(_reasons(endings + leaves), [&"closed", &"closed", &"closed"])
	equal(client.host(), OK)
	await frames(3)
	equal(client.get_players(), [1])


func test_a_refusal_says_what_differs():
	await host()
	var refusals := record(server.peer_refused)
	var client := level()
	client.game_version = "1.1"
	var endings := record(client.session_ended)
	client.join()
	await until(func(): return endings)
	equal(_reasons(endings + refusals), [&"mismatch", &"mismatch"])
	check('game_version is "" on the server and "1.1" on the client' in endings[0].message)
	equal([client.role, server.get_players()], [FlankNetwork.ROLE_OFFLINE, [1]])


func test_a_kick_and_a_server_that_is_not_there_are_told_apart():
	await host()
	var client := await join()
	var endings := record(client.session_ended)
	server.kick(client.multiplayer.get_unique_id(), "be nice")
	await until(func(): return endings)
	server.leave()
	await frames(3)
	client.timeout_seconds = 1
	client.join()
	await until(func(): return endings.size() == 2)
	equal([_reasons(endings), endings[0].message], [[&"kicked", &"unreachable"], "be nice"])


func test_rubbish_drops_its_sender_and_a_client_cannot_speak_for_the_server():
	var relay := func(root): root.ready.connect(func(): root.multiplayer.server_relay = true)
	await host(relay)
	var honest := await join(relay)
	var rude := await join(relay)
	var leaves := record(server.peer_left)
	rude.multiplayer.send_bytes(PackedByteArray([0xF9, 2]), honest.multiplayer.get_unique_id())
	await frames(5)
	rude.multiplayer.send_bytes(PackedByteArray([0xFF, 1]), 1)
	await until(func(): return rude.role == FlankNetwork.ROLE_OFFLINE)
	equal(_reasons(leaves), [&"rubbish"])
	await _play(honest)


func test_a_snap_shot_is_flagged():
	await host()
	var client := await join()
	var flags := record(server.peer_flagged)
	client.local_actor.add_look(Vector2(170, 0))
	client.local_actor.weapon.pull_trigger()
	await frames(15)
	equal([_reasons(flags), flags[0].actor], [[&"aim"], twin(client.local_actor, server)])


func test_freeing_either_level_ends_the_session_for_the_other():
	await host()
	var first := await join()
	var second := await join()
	first.get_parent().free()
	await until(func(): return server.get_players().size() == 2)
	var endings := record(second.session_ended)
	server.get_parent().free()
	await until(func(): return endings)
	equal(_reasons(endings), [&"closed"])


func test_bad_values_and_calls_name_their_cause():
	await host()
	for property in ["port", "max_clients", "max_rewind_seconds", "simulated_link", "actor_range"]:
		expect_error("%s is -1" % property)
		server.set(property, -1)
	expect_error("there is a connection already")
	equal(server.host(), ERR_ALREADY_IN_USE)
	expect_error("peer 5 is none")
	server.kick(5)
	var other := level()
	other.bind_address = "everywhere"
	expect_error('bind_address is "everywhere"')
	equal(other.host(), ERR_INVALID_PARAMETER)


## Replaces a machine's level, which keeps its transport.
func _change_level(network: FlankNetwork, version: String) -> FlankNetwork:
	var viewport := network.get_viewport()
	network.get_parent().free()
	return level(func(root): root.get_node("Network").game_version = version, viewport)


func test_a_peer_of_its_own_lasts_through_changes_of_level_in_any_order():
	server = level()
	var client := level()
	var peers := [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	peers[0].create_server(0)
	peers[1].create_client("127.0.0.1", peers[0].host.get_local_port())
	server.multiplayer.multiplayer_peer = peers[0]
	client.multiplayer.multiplayer_peer = peers[1]
	await settle(client)
	# The level, and by how many frames the client is first.
	for change in [["b", 0], ["c", 90], ["c", 90], ["d", -90]]:
		if change[1] >= 0:
			client = _change_level(client, change[0])
			await frames(change[1])
		server = _change_level(server, change[0])
		if change[1] < 0:
			await frames(-change[1])
			client = _change_level(client, change[0])
		await until(func(): return server.get_players().size() == 2)
		await settle(client)
		await _play(client)
	for peer in peers:
		peer.close()


func test_a_placed_player_respawns_and_its_script_is_copied():
	var furnish := func(root):
		var placed: FlankActor = (
			load("res://addons/flank/prefabs/third_person_player.tscn").instantiate()
		)
		placed.set_script(preload("res://tests/network/soldier.gd"))
		placed.rank = 3
		placed.gun = placed.get_node("Character")
		named(placed, "Player", root)
		named(FlankActor.new(), "Drone", root).position.x = 9
		root.move_child(root.get_node("Drone"), 0)
		root.get_node("Network").player_scene = null
	await host(furnish)
	var client := await join(furnish)
	var own := client.local_actor
	equal([own.rank, own.gun], [3, own.get_node("Character")])
	server.get_node("../Drone").controller_peer = own.controller_peer
	server.respawn_seconds = 0.2
	server.local_actor.apply_damage(1000.0)
	await frames(30)
	check(server.local_actor.is_alive())
	equal([client.local_actor, client.get_node("../Drone").is_locally_controlled()], [own, true])
	client.leave()
	await frames(3)
	equal(client.get_node("../Drone").controller_peer, 1)
