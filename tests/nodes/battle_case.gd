extends "res://tests/runner/case.gd"
## Base of the RTS tests: a small game, made as a designer would make it.


static func made(type: String, properties := {}) -> Object:
	var object: Object = ClassDB.instantiate(type)
	for property in properties:
		object.set(property, properties[property])
	return object


static func game() -> FlankBattleSetup:
	var types := [
		{type_name = &"hand", carry = 5, attack = 20, produces = ["hut"], cost = {gold = 10}},
		{
			type_name = &"hut",
			footprint = 2,
			is_depot = true,
			build_seconds = 2.0,
			cost = {gold = 30},
			produces = ["hand", "boots"]
		},
		{type_name = &"seam", footprint = 2, deposit_resource = &"gold"},
	]
	var boots := {
		technology_name = &"boots",
		research_seconds = 1.0,
		upgrades = [made("FlankUpgrade", {unit_types = ["hand"], stat = 1, amount = 2.0})]
	}
	var start := {starting_units = {hut = 1, hand = 2}, starting_resources = {gold = 50}}
	var rules := {
		unit_types = types.map(func(unit): return made("FlankUnitType", unit)),
		technologies = [made("FlankTechnology", boots)],
		factions = [made("FlankFaction", start)],
	}
	var map := {
		starts = [Vector2i(10, 10), Vector2i(50, 50)],
		placements = [made("FlankPlacement", {unit_type = &"seam", cell = Vector2i(16, 10)})]
	}
	return made(
		"FlankBattleSetup",
		{
			rules = made("FlankBattleRules", rules),
			map = made("FlankBattleMap", map),
			players = [FlankBattlePlayer.new(), FlankBattlePlayer.new()]
		}
	)


func started(setup: FlankBattleSetup) -> FlankLockstep:
	var lockstep: FlankLockstep = made("FlankLockstep", {auto_step = false})
	add_child(lockstep)
	equal(lockstep.start_local(setup), OK)
	return lockstep
