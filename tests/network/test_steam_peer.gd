extends "peer_suite.gd"


func serve(max_clients: int) -> MultiplayerPeer:
	var peer := FlankSteamPeer.new()
	peer.fake_steam = steam.add_player("Host")
	equal(peer.create_server(0, max_clients), OK)
	return peer


func dial(host: MultiplayerPeer) -> MultiplayerPeer:
	var peer := FlankSteamPeer.new()
	peer.fake_steam = steam.add_player("Guest")
	equal(peer.create_client(host.fake_steam.steam_id), OK)
	return peer


func test_the_host_knows_who_connected_and_refuses_a_bad_ticket():
	var peers := await _bare_party(1)
	equal(peers[0].get_steam_id(peers[1].get_unique_id()), peers[1].fake_steam.steam_id)
	var arrivals := record(peers[0].peer_connected)
	var banned: FlankSteamPeer = dial(peers[0])
	banned.fake_steam.is_banned = true
	var failures := record(_caller(banned).multiplayer.connection_failed)
	await until(func(): return failures.size() == 1)
	equal([banned.close_reason, arrivals], [&"ticket", []])


func test_it_needs_steam_and_another_player():
	var peer := FlankSteamPeer.new()
	expect_error("Steam is off")
	equal(peer.create_server(), ERR_UNAVAILABLE)
	peer.fake_steam = steam
	expect_error("their own Steam id")
	equal(peer.create_client(steam.steam_id), ERR_INVALID_PARAMETER)
