@tool
extends BTAction
## Uses one of the agent's abilities, and fails if that is refused.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var ability_name := &""


func _tick(_delta: float) -> Status:
	return SUCCESS if Tasks.use_ability(agent, ability_name) else FAILURE
