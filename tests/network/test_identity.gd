extends "match_case.gd"
## Who a server takes a player for.


## Has a client's player die once, which shows in their score.
func _mark(client: FlankNetwork) -> FlankMatchPlayer:
	seat_of(client).actor.apply_damage(1000.0)
	await until(func(): return seat_of(client).deaths == 1)
	return seat_of(client)


func _dial(peer: MultiplayerPeer) -> FlankNetwork:
	var client := level(with_match)
	client.multiplayer.multiplayer_peer = peer
	await settle(client)
	return client


func _enet() -> ENetMultiplayerPeer:
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", server.port)
	return peer


func test_a_stranger_of_the_same_name_does_not_get_the_seat_of_one_who_left():
	await host(with_match)
	var first := await join(with_match)
	var before := await _mark(first)
	first.leave()
	await until(func(): return people().size() == 1)
	var stranger := await join(with_match)
	equal([seat_of(stranger).player_name, seat_of(stranger).deaths], ["Player", 0])
	first.player_name = "Renamed"
	first.join()
	await settle(first)
	var after := seat_of(first)
	equal([after.id, after.team, after.deaths], [before.id, before.team, 1])


func test_one_who_crashed_is_back_in_their_seat_before_the_old_connection_has_timed_out():
	await host(with_match)
	server.timeout_seconds = 120
	var old_peer := _enet()
	var first := await _dial(old_peer)
	var before := await _mark(first)
	# Nothing more is sent on a peer that has been taken away.
	first.multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	first.get_parent().free()
	var joins := record(server.peer_joined)
	var after := seat_of(await _dial(_enet()))
	equal([after.id, after.team, after.deaths, people().size()], [before.id, before.team, 1, 2])
	equal(joins[0].player_id, before.id)


func test_a_quic_client_without_a_key_of_its_own_is_known_again():
	server = level(with_match)
	var listener := FlankQuicPeer.new()
	listener.create_server()
	server.multiplayer.multiplayer_peer = listener
	var peers := [FlankQuicPeer.new(), FlankQuicPeer.new(), FlankQuicPeer.new()]
	peers[0].create_client(listener.get_join_code())
	peers[1].create_client(listener.get_join_code())
	var before := await _mark(await _dial(peers[0]))
	peers[0].close()
	await until(func(): return people().size() == 1)
	equal(seat_of(await _dial(peers[1])).deaths, 0)
	peers[2].create_client(listener.get_join_code())
	var after := seat_of(await _dial(peers[2]))
	equal([after.id, after.deaths], [before.id, 1])
	for peer in peers + [listener]:
		peer.close()


func test_players_have_their_names_of_the_lobby_and_are_known_by_their_steam_ids():
	var lobbies := [steam_lobby("Ada"), steam_lobby("Bo"), steam_lobby("Cy")]
	var networks := lobbies.map(func(lobby): return level(with_match, lobby.get_viewport()))
	server = networks[0]
	networks[2].player_name = "Chosen"
	await gather(lobbies)
	await start(lobbies)
	await settle(networks[1])
	await settle(networks[2])
	var names := people().map(func(player): return player.player_name)
	names.sort()
	equal(names, ["Ada", "Bo", "Chosen"])
	var before := await _mark(networks[1])
	lobbies[1].end_match()
	await until(func(): return people().size() == 2)
	lobbies[1].is_ready = true
	await settle(networks[1])
	equal([seat_of(networks[1]).id, seat_of(networks[1]).deaths], [before.id, 1])


func test_a_player_on_a_lan_is_the_same_after_a_restart_and_two_at_once_differ():
	var ids := []
	for run in 3:
		var lobby: FlankLobby = machine(FlankLobby.new())
		lobby.discovery_port = 25_220
		lobby.open(FlankLobby.SERVICE_LOOPBACK)
		await gather([lobby])
		ids.append(lobby.local_member.id)
		if run == 1:
			lobby.free()
	check(ids[0] != ids[1] and ids[1] == ids[2], str(ids))
