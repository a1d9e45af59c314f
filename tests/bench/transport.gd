@abstract
extends "res://tests/bench/bench.gd"
## A server trades a snapshot for an input with each of N clients on loopback, in each tick.

const SNAPSHOT_BYTES := 400
const INPUT_BYTES := 60

var server: MultiplayerPeer

var _clients: Array[MultiplayerPeer] = []
var _ids: Array[int] = []
var _received := Vector2i.ZERO


func _draw_load() -> void:
	level = null


func _populate() -> void:
	server = _serve()
	server.peer_connected.connect(func(id: int) -> void: _ids.append(id))
	for i in n:
		_clients.append(_dial())
		for attempt in 5000:
			if _ids.size() > i:
				break
			OS.delay_msec(1)
			server.poll()
			_clients[i].poll()


func _step() -> void:
	var start := Time.get_ticks_usec()
	_received.x += _trade(server, _ids, SNAPSHOT_BYTES)
	# ENet sends in a poll, so that counts too.
	server.poll()
	record_ms("server_ms", start)
	OS.delay_msec(8)
	for client in _clients:
		_received.y += _trade(client, [1], INPUT_BYTES)
		client.poll()
	OS.delay_msec(8)


func _trade(peer: MultiplayerPeer, targets: Array[int], size: int) -> int:
	peer.poll()
	var count := peer.get_available_packet_count()
	for i in count:
		peer.get_packet()
	var bytes := PackedByteArray()
	bytes.resize(size)
	peer.transfer_mode = MultiplayerPeer.TRANSFER_MODE_UNRELIABLE
	if peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED:
		for target in targets:
			peer.set_target_peer(target)
			peer.put_packet(bytes)
	return count * int(tick >= 0)


func _counts() -> Dictionary:
	return {"sent_each_way": n * ticks, "inputs": _received.x, "snapshots": _received.y}


@abstract func _serve() -> MultiplayerPeer

@abstract func _dial() -> MultiplayerPeer
