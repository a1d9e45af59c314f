extends "res://tests/bench/bench.gd"
## The arena demo with its prefabs, HUD and recording. A player stands in a deathmatch of N.

const Arena := preload("res://scenes/arena/arena.gd")

var _arena: Arena = load("res://scenes/arena/arena.tscn").instantiate()
var _shots := 0


func _draw_load() -> void:
	level = null
	tick = -600
	ticks = 1800


func _populate() -> void:
	# The arena pauses the game while a menu is open.
	process_mode = PROCESS_MODE_ALWAYS
	add_child(_arena)
	var rules: FlankRuleset = load("res://addons/flank/presets/rulesets/team_deathmatch.tres")
	rules.team_size = n >> 1
	rules.score_limit = 0
	_arena.play(rules)
	_arena.game.begin()
	(_arena.get_node("World") as FlankWorld).bullet_hit.connect(_count_hit)


func _step() -> void:
	if tick == -590:
		_arena.get_node("Menus/Stack").call(&"reset")
	record_frame()


func _counts() -> Dictionary:
	_arena.replay.stop_recording("")
	return {"players": _arena.game.get_players().size(), "hits": _shots}


func _count_hit(_hit: FlankHit) -> void:
	_shots += int(tick >= 0)
