extends "network_case.gd"

const Battles := preload("../nodes/battle_case.gd")


func test_peers_agree_through_a_late_spectator_a_leave_and_a_return():
	var first := _peer(null)
	var second := _peer(first)
	var gone := record(first.player_left)
	await until(func(): return second.local_player == 1)
	equal([first.tick, second.status], [0, FlankLockstep.STATUS_WAITING])
	first.start_match()
	await until(func(): return second.tick > 5)
	var hand := second.get_units(1, &"hand")[0]
	second.order_move([hand], Vector3(40.5, 0, 40.5))
	get_tree().paused = true
	await until(func(): return first.get_unit(hand).position.x < 41)
	get_tree().paused = false
	second.leave()
	await until(func(): return gone.size() == 1)
	var third := _peer(first, FlankLockstep.JOIN_WATCH)
	equal(second.join("127.0.0.1", FlankLockstep.JOIN_RETURN), OK)
	await until(func(): return second.tick > 0 and third.tick > 0)
	equal([second.local_player, second.viewing_player, third.local_player], [1, 1, -1])
	await _agree([first, second, third])
	var ended := record(third.session_ended)
	first.leave()
	await until(func(): return ended.size() == 1)
	equal([third.status, ended[0].text], [FlankLockstep.STATUS_CLOSED, "the host has left"])


func test_a_guest_sees_the_end_of_a_match_whose_host_leaves_at_once():
	var first := _peer(null)
	var second := _peer(first)
	var ends := [record(second.match_ended), record(second.session_ended)]
	first.match_ended.connect(func(_event): first.leave())
	first.start_match()
	await until(func(): return second.tick > 5)
	first.order_resign()
	await until(func(): return ends[1].size() == 1)
	equal([ends[0].size(), second.winning_team], [1, 1])


func test_a_desync_is_told_to_everyone_written_down_and_healed():
	var peers := [_peer(null)]
	peers.append(_peer(peers[0]))
	var reports := peers.map(func(peer): return record(peer.desynced))
	peers[0].start_match()
	await until(func(): return peers[1].tick > 20)
	expect_warning("players[0].stock[0] is 50 against 51 (healed)")
	peers[1].plant_desync()
	await until(func(): return reports[0].size() + reports[1].size() == 2)
	for report in reports:
		equal(DirAccess.remove_absolute(report[0].text.get_slice("The report is ", 1)), OK)
	await _agree(peers)


func test_other_unit_data_is_named_by_its_file():
	var first := _peer(null)
	var second := _peer(first, -1)
	var ended := record(second.session_ended)
	second.setup.rules.unit_types[0].resource_path = "res://hand.tres"
	second.setup.rules.unit_types[0].attack += 1
	second.join()
	await until(func(): return ended.size() == 1)
	check("res://hand.tres" in ended[0].text, ended[0].text)
	equal([second.player_count, second.multiplayer.get_unique_id()], [0, 1])


func test_a_match_runs_over_a_websocket_peer_of_the_games_own():
	var peers := [_peer(null, -1), _peer(null, -1)]
	var listener := TCPServer.new()
	listener.listen(0, "127.0.0.1")
	var port := listener.get_local_port()
	listener.stop()
	var sockets := [WebSocketMultiplayerPeer.new(), WebSocketMultiplayerPeer.new()]
	sockets[0].create_server(port, "127.0.0.1")
	sockets[1].create_client("ws://127.0.0.1:%d" % port)
	for i in 2:
		peers[i].multiplayer.multiplayer_peer = sockets[i]
	equal([peers[0].host(), peers[1].join()], [OK, OK])
	peers[0].start_match()
	await until(func(): return peers[1].tick > 110)
	await _agree(peers)


## With the role -1 it does not connect.
func _peer(first: FlankLockstep, role := 0) -> FlankLockstep:
	var port := first.port if first else 0
	var properties := {setup = Battles.game(), auto_start = false, port = port}
	var peer: FlankLockstep = machine(Battles.made("FlankLockstep", properties))
	if role >= 0:
		equal(peer.join("127.0.0.1", role) if first else peer.host(), OK)
	return peer


func _agree(peers: Array) -> void:
	peers[1].paused = true
	var is_level := func(peer): return peer.paused and peer.tick == peers[0].tick
	await until(func(): return peers.all(is_level))
	for peer in peers:
		equal([peer.state_hash(), peer.awaited_player], [peers[0].state_hash(), 1])


func test_a_guest_gets_the_side_that_it_asks_for_unless_that_is_taken():
	var first := _peer(null)
	var guest := _peer(first, -1)
	var ended := record(guest.session_ended)
	equal(guest.join_as(0), OK)
	await until(func(): return ended.size() == 1)
	check("that player is taken" in ended[0].text, ended[0].text)
	equal(guest.join_as(1), OK)
	await until(func(): return guest.local_player == 1)
