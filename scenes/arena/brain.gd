extends Node
## Hunts the nearest fighter, with nothing but the controls of the actor above it.

const Paths := preload("res://scenes/arena/paths.gd")
const TURN_DEGREES_PER_SECOND := 260.0

## How long it looks at a target before it fires.
@export_range(0, 3, 0.05, "suffix:s") var reaction_seconds := 0.7
## How far its aim wanders.
@export_range(0, 2, 0.05, "suffix:m") var wobble := 0.7
@export_range(1, 100, 1, "suffix:m") var firing_range := 22.0

var paths: Paths

var _seconds := randf() * 100.0
var _watched := 0.0
var _stop := Vector3.ZERO
var _until_next_stop := 0.0

@onready var _actor: FlankActor = get_parent()


func _exit_tree() -> void:
	_actor.move_input = Vector2.ZERO
	_actor.weapon.release_trigger()


func _physics_process(delta: float) -> void:
	_seconds += delta
	var prey := _nearest_fighter() if _actor.is_alive() else null
	var fires := false
	_actor.move_input = Vector2.ZERO
	if prey != null:
		var eye := _actor.eye_transform.origin
		var chest := prey.global_position.lerp(prey.eye_transform.origin, 0.75)
		var sees := eye.distance_to(chest) < firing_range and _actor.world.is_line_clear(eye, chest)
		_watched = _watched + delta if sees else 0.0
		if sees:
			var drift := Vector3(
				sin(_seconds * 2.3), sin(_seconds * 3.1) * 0.5, cos(_seconds * 1.9)
			)
			_turn_to(chest + drift * wobble - eye, delta)
			_actor.move_input = Vector2(signf(sin(_seconds * 1.7)), -0.3) * 0.7
			fires = _watched > reaction_seconds and fmod(_seconds, 0.9) < 0.3
		else:
			_walk_toward(prey.global_position, delta)
	if _actor.weapon.ammo == 0 and _actor.weapon.state == FlankWeapon.STATE_IDLE:
		_actor.weapon.reload()
	elif fires:
		_actor.weapon.pull_trigger()
	else:
		_actor.weapon.release_trigger()


func _nearest_fighter() -> FlankActor:
	var nearest: FlankActor = null
	var least := INF
	for other: FlankActor in get_tree().get_nodes_in_group(&"fighters"):
		var distance := other.global_position.distance_to(_actor.global_position)
		var is_rival := other.team != _actor.team and other.world == _actor.world
		if is_rival and other.visible and other.is_alive():
			nearest = other if distance < least else nearest
			least = minf(least, distance)
	return nearest


func _walk_toward(goal: Vector3, delta: float) -> void:
	_until_next_stop -= delta
	if _until_next_stop <= 0.0:
		_until_next_stop = 0.25
		_stop = paths.next_stop(_actor.simulated_position, goal)
	var way := (_stop - _actor.simulated_position).slide(Vector3.UP).normalized()
	if not way.is_zero_approx():
		_turn_to(way, delta)
		var local := way.rotated(Vector3.UP, -deg_to_rad(_actor.look_angles.x))
		_actor.move_input = Vector2(local.x, local.z)


func _turn_to(way: Vector3, delta: float) -> void:
	var wanted := Vector2(atan2(-way.x, -way.z), asin(way.normalized().y)) * (180.0 / PI)
	var turn := wanted - _actor.look_angles
	turn.x = wrapf(turn.x, -180.0, 180.0)
	_actor.add_look(turn.limit_length(TURN_DEGREES_PER_SECOND * delta))
