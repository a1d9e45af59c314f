extends Label
## The viewing player's stock, supply and age; the clock; and any wonder or waves.

const Parts := preload("parts.gd")

@export var lockstep: FlankLockstep

var _shown := Vector2i.MIN


func _process(_delta: float) -> void:
	var now := Vector2i(lockstep.tick >> 2, lockstep.viewing_player + lockstep.player_count * 16)
	if now == _shown:
		return
	_shown = now
	var parts := [Parts.clock(float(lockstep.tick) / FlankLockstep.TICK_RATE)]
	for player in lockstep.player_count:
		var side := lockstep.get_side(player)
		if player == lockstep.viewing_player:
			parts = _holdings(side) + parts
		if side.wonder_seconds_left >= 0.0:
			var who := Parts.player_name(player, lockstep)
			parts.append("%s wins in %s" % [who, Parts.clock(side.wonder_seconds_left)])
		if side.control == FlankBattlePlayer.CONTROL_WAVES:
			parts.append("Waves to come %d" % side.waves_left)
	text = "      ".join(parts)


func _holdings(side: FlankSide) -> Array:
	var parts := []
	for i in side.stock.size():
		parts.append("%s %d" % [lockstep.resource_names[i].capitalize(), side.stock[i]])
	if side.supply_given > 0:
		parts.append("Supply %d of %d" % [side.supply_used, side.supply_given])
	if side.age > 0:
		parts.append("Age %d" % (side.age + 1))
	return parts
