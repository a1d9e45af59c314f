extends "res://tests/bench/bandwidth.gd"
## A `FlankActor` for each player, and a `FlankNetwork`. It also measures how far the client is off.

var _actors: Array[FlankActor] = []
var _network: FlankNetwork
## By the server's tick: the places and the looks.
var _past: Dictionary[int, Array] = {}
var _errors := Vector2.ZERO


func _process(_delta: float) -> void:
	if tick <= 0:
		return
	var time := _actors[n].world.tick - _network.get_stats().rewind / DT
	var before: Array = _past[floori(time)]
	var after: Array = _past[ceili(time)]
	var share := time - floorf(time)
	for i in n:
		var place: Vector3 = before[0][i].lerp(after[0][i], share)
		var look: Vector2 = before[1][i].lerp(after[1][i], share)
		var seen := _actors[n + i].look_angles * (PI / 180.0)
		var turn := maxf(absf(angle_difference(look.x, seen.x)), absf(look.y - seen.y))
		_errors = _errors.max(Vector2(place.distance_to(_replica(i).position), rad_to_deg(turn)))


func _step() -> void:
	super()
	_past[_actors[0].world.tick + 1] = [places.duplicate(), looks.duplicate()]


func _counts() -> Dictionary:
	var errors := _errors.snappedf(0.0001)
	return super().merged({"max_error_m": errors.x, "max_error_degrees": errors.y})


func _furnish(root: Node3D, _is_server: bool) -> void:
	root.add_child(FlankWorld.new())
	_network = FlankNetwork.new()
	_network.dedicated = true
	_network.spawns_players = false
	root.add_child(_network)
	for i in n:
		var actor := FlankActor.new()
		actor.name = str(i)
		root.add_child(actor)
		_actors.append(actor)


func _move(i: int, _velocity: Vector3) -> void:
	_actors[i].transform = Transform3D(Basis(Vector3.UP, looks[i].x), places[i])
	_actors[i].look_angles = looks[i] * (180.0 / PI)
	if _actors[i].health != healths[i]:
		_actors[i].health = healths[i]


func _replica(i: int) -> Node3D:
	return _actors[n + i]


## Every player is in every snapshot, which the errors bear out.
func _updates_per_second(datagrams_per_second: float) -> float:
	return minf(datagrams_per_second, 1.0 / DT)
