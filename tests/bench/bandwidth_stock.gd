extends "res://tests/bench/bandwidth.gd"
## A `MultiplayerSynchronizer` on each player.

var _players: Array[Player] = []
var _updates := 0


class Player:
	extends Node3D
	var look := Vector2.ZERO
	var velocity := Vector3.ZERO
	var health := 100


func _furnish(root: Node3D, _is_server: bool) -> void:
	var config := SceneReplicationConfig.new()
	for property: NodePath in [^".:position", ^".:look", ^".:velocity", ^".:health"]:
		config.add_property(property)
	config.property_set_replication_mode(
		^".:health", SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE
	)
	for i in n:
		var synchronizer := MultiplayerSynchronizer.new()
		synchronizer.name = "Sync"
		synchronizer.replication_config = config
		synchronizer.synchronized.connect(func() -> void: _updates += int(tick > 0))
		var player := Player.new()
		player.name = str(i)
		player.add_child(synchronizer)
		root.add_child(player)
		_players.append(player)


func _move(i: int, velocity: Vector3) -> void:
	_players[i].position = places[i]
	_players[i].look = looks[i]
	_players[i].velocity = velocity
	_players[i].health = healths[i]


func _replica(i: int) -> Node3D:
	return _players[n + i]


func _updates_per_second(_datagrams_per_second: float) -> float:
	return _updates / (TICKS * DT) / n
