extends "res://tests/nodes/level_case.gd"
## The leaves for LimboAI and Beehave, each on a stand-in for that addon's base class.

const FOLDER := "res://addons/flank/behavior_trees/%s/%s.gd"
## The two number their results differently.
const BASES := {
	limboai =
	"""extends RefCounted
enum Status { FRESH, RUNNING, FAILURE, SUCCESS }
const RUNNING := Status.RUNNING
const FAILURE := Status.FAILURE
const SUCCESS := Status.SUCCESS
var agent: Node
var blackboard: Blackboard""",
	beehave = "extends RefCounted\nenum { SUCCESS, FAILURE, RUNNING }",
}
const BLACKBOARD := """
class Blackboard:
	var values := {}
	func get_var(key: StringName, default: Variant, _complain: bool) -> Variant:
		return values.get(key, default)
	func set_var(key: StringName, value: Variant) -> void:
		values[key] = value
	func get_value(key: Variant) -> Variant:
		return values.get(key)
	func set_value(key: Variant, value: Variant) -> void:
		values[key] = value
"""

var _agent: FlankActor
var _values := {}


func test_limboai():
	_play("limboai")


func test_beehave():
	_play("beehave")


func _play(addon: String) -> void:
	var combatant := FlankCombatant.new()
	combatant.is_autonomous = false
	_agent = actor_with([FlankMotor.new(), FlankWeapon.new(), FlankPerception.new(), combatant])
	_agent.team = 1
	_agent.abilities = [preload("res://scenes/range/abilities/dash.tres")]
	equal(_run(addon, "find_enemy"), "FAILURE")
	equal(_run(addon, "attack"), "FAILURE")
	_values[&"goal"] = Vector3(0, 0, -8)
	equal(_run(addon, "go_to"), "SUCCESS")
	near(_agent.simulated_position, Vector3(0, 0, -8), 1.0)
	var enemy := soldier(Vector3(0, 0, -14))
	world.step(200)
	equal([enemy.health, _run(addon, "find_enemy"), _values[&"target"]], [100.0, "SUCCESS", enemy])
	equal([_run(addon, "attack"), enemy.is_alive()], ["SUCCESS", false])
	equal(_run(addon, "use_ability"), "FAILURE")
	equal(_run(addon, "use_ability", {ability_name = &"dash"}), "SUCCESS")
	block(Vector3(20, 3, 0), Vector3(6, 6, 6))
	_values[&"goal"] = Vector3(20, 6, 0)
	equal(_run(addon, "go_to"), "FAILURE")


## Ticks a leaf until it is no longer running, and returns the name of its result.
func _run(addon: String, title: String, properties := {}) -> String:
	var text := FileAccess.get_file_as_string(FOLDER % [addon, title])
	var script := GDScript.new()
	script.source_code = RegEx.create_from_string(r"extends \w+").sub(text, BASES[addon])
	script.source_code += BLACKBOARD
	equal(script.reload(), OK)
	var leaf: Object = script.new()
	var blackboard: Object = script.Blackboard.new()
	blackboard.values = _values
	properties.merge({agent = _agent, blackboard = blackboard})
	for key in properties:
		leaf.set(key, properties[key])
	for tick in 1200:
		var result: int = leaf._tick(0.0) if addon == "limboai" else leaf.tick(_agent, blackboard)
		if result != leaf.RUNNING:
			return "SUCCESS" if result == leaf.SUCCESS else "FAILURE"
		world.step(1)
	return "RUNNING"
