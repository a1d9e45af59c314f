extends RefCounted
## What the leaves for LimboAI and Beehave do. The agent is a FlankActor with a FlankCombatant.

enum Result { FAILURE, SUCCESS, RUNNING }

const Parts := preload("../prefabs/player/parts.gd")

## A walk that ends further than this from its goal has failed, in metres.
const NEAR_ENOUGH := 1.5


## The enemy that its FlankPerception has in view, or else the one that it fights. Null for neither.
static func find_enemy(agent: Node) -> FlankActor:
	var senses := Parts.find(agent as FlankActor, "FlankPerception") as FlankPerception
	if senses != null and senses.has_contact:
		return senses.target
	var combatant := _combatant(agent)
	return combatant.enemy if combatant != null else null


## Fights a target until they are down.
static func attack(agent: Node, target: Variant, is_first_tick: bool) -> Result:
	var combatant := _combatant(agent)
	if combatant == null or not is_instance_valid(target) or target is not FlankActor:
		return Result.FAILURE
	var enemy: FlankActor = target
	if not enemy.is_alive() or enemy.is_unconscious() or enemy.has_tag(&"state.downed"):
		return Result.SUCCESS
	if is_first_tick:
		combatant.attack(enemy)
	return Result.RUNNING if (agent as FlankActor).is_alive() else Result.FAILURE


static func stop_attack(agent: Node) -> void:
	var combatant := _combatant(agent)
	if combatant != null and combatant.is_inside_tree():
		combatant.attack(null)


## Walks to a Vector3, or to where a Node3D is at the first tick.
static func go_to(agent: Node, goal: Variant, is_first_tick: bool) -> Result:
	var combatant := _combatant(agent)
	if is_instance_valid(goal) and goal is Node3D:
		goal = (goal as Node3D).global_position
	if combatant == null or typeof(goal) != TYPE_VECTOR3:
		return Result.FAILURE
	if is_first_tick:
		combatant.set_post(goal)
	if combatant.is_on_its_way:
		return Result.RUNNING
	var is_there := (agent as FlankActor).global_position.distance_to(goal) <= NEAR_ENOUGH
	return Result.SUCCESS if is_there else Result.FAILURE


static func stop_walk(agent: Node) -> void:
	var combatant := _combatant(agent)
	if combatant != null and combatant.is_on_its_way:
		combatant.set_post((agent as FlankActor).global_position)


## Whether the ability was accepted.
static func use_ability(agent: Node, ability_name: StringName) -> bool:
	return agent is FlankActor and (agent as FlankActor).activate_ability(ability_name).is_empty()


static func _combatant(agent: Node) -> FlankCombatant:
	return Parts.find(agent as FlankActor, "FlankCombatant")
