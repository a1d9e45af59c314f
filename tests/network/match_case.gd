extends "online_case.gd"
## Base of the tests of matches online: team deathmatch with no weapons, on an open floor.


func with_match(root: Node) -> void:
	for side in [1, 2]:
		var point: FlankSpawnPoint = named(FlankSpawnPoint.new(), "Spawn%d" % side, root)
		point.side = side
		point.position.z = 24.0 - 16.0 * side
	var game: FlankMatch = named(FlankMatch.new(), "Match", root)
	var unarmed := soldier()
	unarmed.get_node("Rifle").free()
	game.player_scene = packed(unarmed)
	game.ruleset = load("res://addons/flank/presets/rulesets/team_deathmatch.tres").duplicate()
	game.ruleset.team_size = 3
	game.ruleset.loadouts = []
	game.ruleset.warm_up_seconds = 0.0
	game.ruleset.setup_seconds = 0.0
	game.ruleset.respawn_seconds = 0.1


func match_of(network: FlankNetwork) -> FlankMatch:
	return network.get_node("../Match")


## A client's player, as the server has them.
func seat_of(client: FlankNetwork) -> FlankMatchPlayer:
	for player in match_of(server).get_players():
		if player.peer_id == client.multiplayer.get_unique_id() and not player.has_left:
			return player
	return null


func people() -> Array:
	return match_of(server).get_players().filter(
		func(player): return player.kind == FlankMatch.PLAYER_HUMAN and not player.has_left
	)
