extends "peer_suite.gd"


func serve(max_clients: int) -> MultiplayerPeer:
	var peer := FlankQuicPeer.new()
	equal(peer.create_server(0, max_clients), OK)
	return peer


func dial(host: MultiplayerPeer) -> MultiplayerPeer:
	var peer := FlankQuicPeer.new()
	equal(peer.create_client(host.get_join_code()), OK)
	return peer


func test_a_server_with_another_certificate_is_refused():
	var impostor := _caller(serve(4))
	var code: String = serve(4).get_join_code(
		"127.0.0.1", impostor.multiplayer.multiplayer_peer.port
	)
	var peer := FlankQuicPeer.new()
	equal(peer.create_client(code), OK)
	var failures := record(_caller(peer).multiplayer.connection_failed)
	await until(func(): return failures.size() == 1)
	equal([peer.close_reason, _others(impostor)], [&"certificate", 0])


func test_a_key_gives_the_same_code_in_every_release():
	var peer := FlankQuicPeer.new()
	peer.private_key = PackedByteArray(range(32).map(func(_i): return 7))
	equal(peer.create_server(), OK)
	var stored := FileAccess.get_file_as_string("res://tests/formats/join_code_v1.txt")
	equal(peer.get_join_code("192.168.1.20", 24680), stored.strip_edges())


func test_a_closed_server_frees_its_port():
	var peers := await _bare_party(1)
	var port: int = peers[0].port
	peers[0].close()
	equal(peers[0].create_server(port), OK)
	var guest := dial(peers[0])
	_bare[guest] = []
	await until(
		func(): return guest.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	)


func test_mistakes_are_named():
	var peer := FlankQuicPeer.new()
	var mistakes := {
		"port is 70000": peer.create_server.bind(70_000),
		"max_clients is 0": peer.create_server.bind(0, 0),
		'bind_address is "here"': peer.create_server.bind(0, 4, "here"),
		"that is no join code": peer.create_client.bind("127.0.0.1"),
	}
	for message in mistakes:
		expect_error(message)
		equal(mistakes[message].call(), ERR_INVALID_PARAMETER)
	expect_error("needs a server")
	equal(peer.get_join_code(), "")
	equal(peer.create_server(), OK)
	expect_error("it is open already")
	equal(peer.create_server(), ERR_ALREADY_IN_USE)
	expect_error("transfer_channel is 256")
	peer.transfer_channel = 256
	equal(peer.put_packet([1]), ERR_INVALID_PARAMETER)


func test_the_shooter_runs_over_it():
	server = level()
	server.multiplayer.multiplayer_peer = serve(4)
	var client := level()
	client.multiplayer.multiplayer_peer = dial(server.multiplayer.multiplayer_peer)
	await settle(client)
	var start := client.local_actor.simulated_position
	client.local_actor.move_input = Vector2(0, -1)
	await until(
		func(): return twin(client.local_actor, server).simulated_position.distance_to(start) > 2
	)
	equal(server.get_players().size(), 2)
