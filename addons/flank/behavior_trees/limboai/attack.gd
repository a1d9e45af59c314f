@tool
extends BTAction
## Fights the FlankActor on the blackboard until they are down.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var target_key := &"target"

var _is_running := false


func _tick(_delta: float) -> Status:
	var result := Tasks.attack(agent, blackboard.get_var(target_key, null, false), not _is_running)
	_is_running = result == Tasks.Result.RUNNING
	return [FAILURE, SUCCESS, RUNNING][result]


func _exit() -> void:
	_is_running = false
	Tasks.stop_attack(agent)
