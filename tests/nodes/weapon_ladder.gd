extends FlankRuleset
## Each kill earns the next loadout of the list, and a kill with the last one wins.


func _init() -> void:
	ruleset_name = &"weapon_ladder"
	team_count = 0
	points_per_kill = 0
	score_limit = 0


func _player_spawned(context: FlankMatchContext, player_id: int) -> void:
	_arm(context, context.get_player(player_id))


func _player_killed(context: FlankMatchContext, victim_id: int, killer_id: int) -> void:
	if killer_id in [0, victim_id]:
		return
	var killer := context.get_player(killer_id)
	context.add_score(killer.team, 1)
	if context.get_score(killer.team) < loadouts.size():
		_arm(context, killer)
	else:
		context.end_match(killer.team, &"ladder")


func _arm(context: FlankMatchContext, player: FlankMatchPlayer) -> void:
	var rung := mini(context.get_score(player.team), loadouts.size() - 1)
	context.equip(player.id, loadouts[rung].loadout_name)
