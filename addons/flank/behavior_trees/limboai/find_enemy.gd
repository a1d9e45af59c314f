@tool
extends BTCondition
## Succeeds if the agent has an enemy, and puts that FlankActor on the blackboard.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var target_key := &"target"


func _tick(_delta: float) -> Status:
	var enemy := Tasks.find_enemy(agent)
	if enemy == null:
		return FAILURE
	blackboard.set_var(target_key, enemy)
	return SUCCESS
