@tool
extends ActionLeaf
## Fights the FlankActor on the blackboard until they are down.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var target_key := &"target"

var _is_running := false


func tick(actor: Node, blackboard: Blackboard) -> int:
	var result := Tasks.attack(actor, blackboard.get_value(target_key), not _is_running)
	_is_running = result == Tasks.Result.RUNNING
	return [FAILURE, SUCCESS, RUNNING][result]


func interrupt(actor: Node, _blackboard: Blackboard) -> void:
	_is_running = false
	Tasks.stop_attack(actor)
