extends "online_case.gd"
## What every MultiplayerPeer must do. A test file gives it `serve` and `dial`.

const RELIABLE := MultiplayerPeer.TRANSFER_MODE_RELIABLE
const ORDERED := MultiplayerPeer.TRANSFER_MODE_UNRELIABLE_ORDERED
const UNRELIABLE := MultiplayerPeer.TRANSFER_MODE_UNRELIABLE

## Peers that no MultiplayerAPI polls, and what each has received.
var _bare := {}


func _process(_delta):
	for peer: MultiplayerPeer in _bare:
		if peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED:
			peer.poll()
		while peer.get_available_packet_count() > 0:
			var packet := {
				from = peer.get_packet_peer(),
				channel = peer.get_packet_channel(),
				mode = peer.get_packet_mode()
			}
			packet.bytes = peer.get_packet()
			_bare[peer].append(packet)


func serve(_max_clients: int) -> MultiplayerPeer:
	return null


func dial(_server: MultiplayerPeer) -> MultiplayerPeer:
	return null


func test_clients_connect_get_ids_and_learn_of_each_other():
	var host := _caller(serve(4))
	var arrivals := record(host.multiplayer.peer_connected)
	var first := _caller(dial(host.multiplayer.multiplayer_peer))
	var welcomes := record(first.multiplayer.connected_to_server)
	equal(_status(first), MultiplayerPeer.CONNECTION_CONNECTING)
	await until(func(): return arrivals.size() == 1)
	var second := _caller(dial(host.multiplayer.multiplayer_peer))
	await until(func(): return [host, first, second].all(func(node): return _others(node) == 2))
	equal([host.multiplayer.is_server(), first.multiplayer.is_server()], [true, false])
	equal([_id(host), arrivals, welcomes.size()], [1, [_id(first), _id(second)], 1])
	check(_id(first) > 1 and _id(first) != _id(second))


func test_rpcs_go_to_the_server_to_all_and_from_client_to_client():
	var nodes := await _party(2)
	nodes[1].surely.rpc_id(1, "up")
	await until(func(): return nodes[0].calls.size() == 1)
	nodes[0].lately.rpc("down")
	await until(func(): return nodes[1].calls.size() + nodes[2].calls.size() == 2)
	nodes[1].surely.rpc_id(_id(nodes[2]), "across")
	await until(func(): return nodes[2].calls.size() == 2)
	equal(nodes[0].calls, [[_id(nodes[1]), "up"]])
	equal(nodes[1].calls, [[1, "down"]])
	equal(nodes[2].calls, [[1, "down"], [_id(nodes[1]), "across"]])


func test_a_packet_keeps_its_sender_mode_and_channel():
	var peers := await _bare_party(1)
	var cases := [[RELIABLE, 0], [ORDERED, 0], [UNRELIABLE, 0], [RELIABLE, 3], [ORDERED, 2]]
	for case in cases:
		_send(peers[1], 1, case[0], case[1], PackedByteArray([7, case[1]]))
		await until(func(): return not _bare[peers[0]].is_empty())
		var expected := {from = peers[1].get_unique_id(), mode = case[0], channel = case[1]}
		expected.bytes = [7, case[1]]
		equal(_bare[peers[0]].pop_back(), expected)


func test_each_channel_keeps_its_order():
	var peers := await _bare_party(1)
	for number in 240:
		_send(peers[0], 0, RELIABLE, 1 + number % 2, PackedByteArray([number]))
		_send(peers[0], 0, ORDERED, 3, PackedByteArray([number]))
		if number % 8 == 0:
			await pause(1)
	var on := func(channel):
		return (
			_bare[peers[1]]
			. filter(func(packet): return packet.channel == channel)
			. map(func(packet): return packet.bytes[0])
		)
	await until(func(): return on.call(1).size() + on.call(2).size() == 240)
	equal([on.call(1), on.call(2)], [range(0, 240, 2), range(1, 240, 2)])
	var ordered: Array = on.call(3)
	check(
		(
			ordered.size() > 20
			and range(1, ordered.size()).all(func(i): return ordered[i - 1] < ordered[i])
		)
	)


func test_a_long_packet_and_a_full_datagram_arrive_whole():
	var peers := await _bare_party(1)
	for case in [[UNRELIABLE, 1201], [RELIABLE, 700_000]]:
		var bytes := Crypto.new().generate_random_bytes(case[1])
		_send(peers[1], 1, case[0], 0, bytes)
		await until(func(): return not _bare[peers[0]].is_empty())
		check(_bare[peers[0]].pop_back().bytes == bytes)


func test_a_target_is_one_peer_all_or_all_but_one():
	var peers := await _bare_party(2)
	var id: int = peers[1].get_unique_id()
	for step in 3:
		_send(peers[0], [id, -id, 0][step], RELIABLE, 0, PackedByteArray([step]))
	await until(func(): return _bare[peers[1]].size() + _bare[peers[2]].size() == 4)
	equal(
		[1, 2].map(func(i): return _bare[peers[i]].map(func(packet): return packet.bytes[0])),
		[[0, 2], [1, 2]]
	)


func test_a_kicked_client_is_told_and_so_is_everyone_else():
	var nodes := await _party(2)
	var id := _id(nodes[1])
	var gone := [0, 2].map(func(i): return record(nodes[i].multiplayer.peer_disconnected))
	var told := record(nodes[1].multiplayer.server_disconnected)
	nodes[0].multiplayer.multiplayer_peer.disconnect_peer(id)
	await until(func(): return told.size() + gone[0].size() + gone[1].size() == 3)
	equal([gone, _status(nodes[1])], [[[id], [id]], MultiplayerPeer.CONNECTION_DISCONNECTED])
	nodes[0].surely.rpc("still here")
	await until(func(): return nodes[2].calls == [[1, "still here"]])


func test_a_forced_kick_emits_nothing_on_the_server():
	var peers := await _bare_party(1)
	var gone := record(peers[0].peer_disconnected)
	peers[0].disconnect_peer(peers[1].get_unique_id(), true)
	await until(
		func(): return peers[1].get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED
	)
	equal(gone, [])


func test_a_client_that_closes_and_then_the_server_are_missed():
	var nodes := await _party(2)
	nodes[1].multiplayer.multiplayer_peer.close()
	await until(func(): return _others(nodes[0]) == 1 and _others(nodes[2]) == 1)
	var told := record(nodes[2].multiplayer.server_disconnected)
	nodes[0].multiplayer.multiplayer_peer.close()
	await until(func(): return told.size() == 1)
	equal(nodes.map(_status), [0, 0, 0])


func test_a_server_that_is_full_or_refusing_lets_nobody_in():
	for is_full in [true, false]:
		var host := _caller(serve(1))
		if is_full:
			_caller(dial(host.multiplayer.multiplayer_peer))
			await until(func(): return _others(host) == 1)
		host.multiplayer.refuse_new_connections = not is_full
		var late := _caller(dial(host.multiplayer.multiplayer_peer))
		await pause(400)
		equal(_others(host), int(is_full))
		var peer: MultiplayerPeer = late.multiplayer.multiplayer_peer
		if &"close_reason" in peer:
			await until(func(): return not peer.close_reason.is_empty())
			equal(peer.close_reason, &"full" if is_full else &"not-allowed")


func test_a_handler_can_drop_the_peer_that_calls_it():
	var nodes := await _party(1)
	var api: MultiplayerAPI = nodes[1].multiplayer
	var drop := func(): api.multiplayer_peer = OfflineMultiplayerPeer.new()
	api.server_disconnected.connect(drop)
	nodes[0].multiplayer.multiplayer_peer.close()
	await until(func(): return api.multiplayer_peer is OfflineMultiplayerPeer)
	api.server_disconnected.disconnect(drop)
	equal(api.get_peers(), [])


func _caller(peer: MultiplayerPeer) -> Node:
	var node: Node = preload("caller.gd").new()
	node.name = "Caller"
	machine(node).multiplayer.multiplayer_peer = peer
	return node


func _party(clients: int) -> Array:
	var nodes := [_caller(serve(4))]
	for client in clients:
		nodes.append(_caller(dial(nodes[0].multiplayer.multiplayer_peer)))
	await until(func(): return nodes.all(func(node): return _others(node) == clients))
	return nodes


func _bare_party(clients: int) -> Array:
	var peers := [serve(4)]
	var arrivals := [record(peers[0].peer_connected)]
	for client in clients:
		peers.append(dial(peers[0]))
		arrivals.append(record(peers[-1].peer_connected))
	for peer in peers:
		_bare[peer] = []
	await until(
		func():
			return arrivals[0].size() == clients and arrivals.all(func(ids): return ids.size() > 0)
	)
	return peers


func _send(peer: MultiplayerPeer, to: int, mode: int, channel: int, bytes: PackedByteArray):
	peer.set_target_peer(to)
	peer.transfer_mode = mode
	peer.transfer_channel = channel
	equal(peer.put_packet(bytes), OK)


func _id(node: Node) -> int:
	return node.multiplayer.get_unique_id()


func _others(node: Node) -> int:
	return node.multiplayer.get_peers().size()


func _status(node: Node) -> int:
	return node.multiplayer.multiplayer_peer.get_connection_status()
