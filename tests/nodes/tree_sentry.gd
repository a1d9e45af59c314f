extends Node
## A behaviour tree of one selector, for a guard whose is_autonomous is off.

@onready var _actor: FlankActor = get_parent()
@onready var _senses: FlankPerception = $"../Perception"
@onready var _legs: FlankGuard = $"../Guard"
@onready var _post := _actor.global_position


## Call it from a Timer, ten times a second.
func think() -> void:
	_actor.weapon.release_trigger()
	for leaf: Callable in [_attack, _investigate, _go_home]:
		if leaf.call():
			return


func _attack() -> bool:
	var is_hostile := _senses.awareness == FlankPerception.AWARENESS_HOSTILE
	if not is_hostile or not _senses.has_contact or _senses.target == null:
		return false
	_legs.stop()
	_actor.aim_at(_senses.target.global_position + Vector3.UP * 1.2)
	_actor.weapon.pull_trigger()
	return true


func _investigate() -> bool:
	if _senses.awareness == FlankPerception.AWARENESS_CALM:
		return false
	_legs.move_to(_senses.last_known_position)
	return true


func _go_home() -> bool:
	if _actor.global_position.distance_to(_post) > 0.5:
		_legs.move_to(_post)
	return true
