@tool
extends ConditionLeaf
## Succeeds if the agent has an enemy, and puts that FlankActor on the blackboard.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var target_key := &"target"


func tick(actor: Node, blackboard: Blackboard) -> int:
	var enemy := Tasks.find_enemy(actor)
	if enemy == null:
		return FAILURE
	blackboard.set_value(target_key, enemy)
	return SUCCESS
