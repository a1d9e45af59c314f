extends Node
## For the scripted matches: hunts the other person with the controls of the actor above it.

const RANGE := 12.0

var game: FlankMatch

var _seconds := 0.0
## Where it has yet to look: the place where it last saw its prey, or the spawn points.
var _unsearched: Array[Vector3] = []

@onready var _actor: FlankActor = get_parent()


func _exit_tree() -> void:
	_actor.move_input = Vector2.ZERO
	_actor.weapon.release_trigger()


func _physics_process(delta: float) -> void:
	_seconds += delta
	var prey: FlankActor
	for player in game.get_players():
		var is_rival := player.kind == FlankMatch.PLAYER_HUMAN and player.team != _actor.team
		if is_rival and player.actor != null and player.actor.is_alive():
			prey = player.actor
	_actor.move_input = Vector2.ZERO
	if prey == null or not _actor.is_alive():
		_actor.weapon.release_trigger()
		return
	if prey.presence != FlankActor.PRESENCE_HERE:
		_actor.weapon.release_trigger()
		_search()
		return
	_unsearched = [prey.global_position]
	var eye := _actor.eye_transform.origin
	var chest := prey.global_position.lerp(prey.eye_transform.origin, 0.75)
	var sees := eye.distance_to(chest) < RANGE and _actor.world.is_line_clear(eye, chest)
	if sees:
		_actor.aim_at(chest)
	else:
		_walk_toward(prey.global_position)
	if _actor.weapon.ammo == 0 and _actor.weapon.state == FlankWeapon.STATE_IDLE:
		_actor.weapon.reload()
	elif sees and fmod(_seconds, 0.7) < 0.3:
		_actor.weapon.pull_trigger()
	else:
		_actor.weapon.release_trigger()


## A server does not say where an enemy is who is out of sight.
func _search() -> void:
	var here := _actor.simulated_position
	if _unsearched.is_empty():
		for point: Node3D in game.get_parent().find_children("*", "FlankSpawnPoint"):
			_unsearched.append(point.global_position)
		_unsearched.sort_custom(
			func(a: Vector3, b: Vector3) -> bool: return a.distance_to(here) > b.distance_to(here)
		)
	_walk_toward(_unsearched[0])
	if here.distance_to(_unsearched[0]) < 2.0:
		_unsearched.pop_front()


func _walk_toward(goal: Vector3) -> void:
	for corner in _actor.world.find_path(_actor.simulated_position, goal):
		if corner.distance_to(_actor.simulated_position) > 0.3:
			_actor.aim_at(corner + Vector3.UP * 1.65)
			_actor.move_input = Vector2.UP
			_actor.gait = FlankMotor.GAIT_SPRINT
			return
