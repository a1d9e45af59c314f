@tool
extends ActionLeaf
## Uses one of the agent's abilities, and fails if that is refused.

const Tasks := preload("res://addons/flank/behavior_trees/tasks.gd")

@export var ability_name := &""


func tick(actor: Node, _blackboard: Blackboard) -> int:
	return SUCCESS if Tasks.use_ability(actor, ability_name) else FAILURE
