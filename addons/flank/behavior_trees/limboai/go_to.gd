@tool
extends BTAction
## Walks to the Vector3 or the Node3D on the blackboard, and fails if there is no way.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var goal_key := &"goal"

var _is_running := false


func _tick(_delta: float) -> Status:
	var result := Tasks.go_to(agent, blackboard.get_var(goal_key, null, false), not _is_running)
	_is_running = result == Tasks.Result.RUNNING
	return [FAILURE, SUCCESS, RUNNING][result]


func _exit() -> void:
	_is_running = false
	Tasks.stop_walk(agent)
