@tool
extends ActionLeaf
## Walks to the Vector3 or the Node3D on the blackboard, and fails if there is no way.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var goal_key := &"goal"

var _is_running := false


func tick(actor: Node, blackboard: Blackboard) -> int:
	var result := Tasks.go_to(actor, blackboard.get_value(goal_key), not _is_running)
	_is_running = result == Tasks.Result.RUNNING
	return [FAILURE, SUCCESS, RUNNING][result]


func interrupt(actor: Node, _blackboard: Blackboard) -> void:
	_is_running = false
	Tasks.stop_walk(actor)
