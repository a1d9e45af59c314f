@abstract
extends "res://tests/bench/bench.gd"
## A server sends N running players to one client on loopback. The client's ENet counts the bytes.

const SPEED := 6.0

var places := PackedVector3Array()
## Yaw and pitch, in radians.
var looks := PackedVector2Array()
var healths := PackedInt32Array()

var _server := ENetMultiplayerPeer.new()
var _client := ENetMultiplayerPeer.new()


func _draw_load() -> void:
	for i in n:
		places.append(level.free_point(rng))
		looks.append(Vector2(rng.randf() * TAU, 0.0))
		healths.append(100)


func _populate() -> void:
	_server.set_bind_ip("127.0.0.1")
	_server.create_server(0, 1)
	_client.create_client("127.0.0.1", _server.host.get_local_port())
	for peer: ENetMultiplayerPeer in [_server, _client]:
		var machine := SubViewport.new()
		machine.own_world_3d = true
		add_child(machine, true)
		var api := SceneMultiplayer.new()
		get_tree().set_multiplayer(api, machine.get_path())
		api.multiplayer_peer = peer
		var root := Node3D.new()
		root.name = "Level"
		_furnish(root, peer == _server)
		machine.add_child(root)


func _step() -> void:
	if tick == 0:
		_received()
	for i in n:
		looks[i] = Vector2(looks[i].x + rng.randfn(0.01, 0.02), 0.4 * sin(tick * DT + i))
		var velocity := Vector3.FORWARD.rotated(Vector3.UP, looks[i].x) * SPEED
		places[i] += velocity * DT
		if (tick + i) % 120 == 0:
			healths[i] = rng.randi_range(1, 100)
		_move(i, velocity)


func _counts() -> Dictionary:
	var received := _received() / (TICKS * DT)
	var gap := 0.0
	var same_health := 0
	for i in n:
		var replica := _replica(i)
		gap = maxf(gap, places[i].distance_to(replica.position))
		same_health += int(healths[i] == replica.get(&"health"))
	return {
		"bytes_per_s": roundi(received.x),
		"datagrams_per_s": roundi(received.y),
		"updates_per_player_per_s": snappedf(_updates_per_second(received.y), 0.1),
		"bytes_per_update": snappedf(received.x / _updates_per_second(received.y) / n, 0.1),
		"max_replica_gap_m": snappedf(gap, 0.01),
		"replicas_with_same_health": same_health,
	}


## The bytes and the datagrams since the last call.
func _received() -> Vector2:
	return Vector2(
		_client.host.pop_statistic(ENetConnection.HOST_TOTAL_RECEIVED_DATA),
		_client.host.pop_statistic(ENetConnection.HOST_TOTAL_RECEIVED_PACKETS)
	)


## Adds one machine's players.
@abstract func _furnish(root: Node3D, is_server: bool) -> void

## Gives the server's player its new state.
@abstract func _move(i: int, velocity: Vector3) -> void

@abstract func _replica(i: int) -> Node3D

## For each player.
@abstract func _updates_per_second(datagrams_per_second: float) -> float
