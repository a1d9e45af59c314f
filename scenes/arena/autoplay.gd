extends "res://scenes/range/pilot.gd"
## Plays one part of a scripted match, logs an error for what does not happen, and quits.
##
## A server, a client named Early and then a client named Late each run it in their own process.

const Hunter := preload("hunter.gd")

@onready var _network: FlankNetwork = get_node("../Network")
@onready var _game: FlankMatch = get_node("../Match")


func _ready() -> void:
	if _network.dedicated:
		await _serve()
	elif _network.player_name == "Early":
		await _play_early()
	else:
		await _play_late()
	_network.leave()
	await wait(0.3)
	print("autoplay: done")
	get_tree().quit()


## The kills and deaths of the fighter with this name, or -1 of each.
func _score(title: String) -> Vector2i:
	for player in _game.get_players():
		if player.player_name == title and not player.has_left:
			return Vector2i(player.kills, player.deaths)
	return -Vector2i.ONE


func _expect_score(what: String, title: String, score: Vector2i) -> void:
	await insist(what, func() -> bool: return _score(title) == score)


func _join() -> void:
	await insist(
		"it joins and gets an actor",
		func() -> bool: return _network.local_actor != null and _network.local_actor.visible
	)
	actor = _network.local_actor
	get_node("../Menus/Stack").call(&"reset")


func _hunt() -> void:
	var hunter := Hunter.new()
	hunter.game = _game
	actor.add_child(hunter)
	await insist(
		"it hunts the other down", func() -> bool: return _game.get_local_player().kills == 1
	)
	hunter.queue_free()


func _serve() -> void:
	await insist("a client joins", func() -> bool: return _game.phase == FlankMatch.PHASE_WARM_UP)
	# The round needs two teams, and a bot keeps it going while Late is away.
	_game.ruleset.respawn_seconds = 1.0
	_game.ruleset.team_count = 3
	_game.start()
	_game.add_bot(2, FlankRuleset.SKILL_EASY)
	_game.player_spawned.connect(_on_player_spawned)
	_game.begin()
	await _expect_score("Early kills Late", "Late", Vector2i(0, 1))
	await _expect_score("Late comes back and kills Early", "Early", Vector2i(1, 1))
	await insist("both leave", func() -> bool: return _network.get_players().is_empty())


func _play_early() -> void:
	await _join()
	var start := actor.simulated_position
	await hold(&"flank_forward", 0.5)
	await insist("it moves", func() -> bool: return actor.simulated_position.distance_to(start) > 1)
	await _expect_score("it sees Late join", "Late", Vector2i.ZERO)
	await _hunt()
	await _expect_score("it sees Late leave", "Late", -Vector2i.ONE)
	await _expect_score("it is killed by Late", "Late", Vector2i(1, 1))
	await insist("it respawns", actor.is_alive)


func _play_late() -> void:
	await _join()
	await _expect_score("it sees who was there before", "Early", Vector2i.ZERO)
	await insist("it is killed", func() -> bool: return not actor.is_alive())
	await insist("it respawns", actor.is_alive)
	_network.leave()
	await wait(1.0)
	_network.join()
	await _join()
	await _expect_score("it has its score again", "Late", Vector2i(0, 1))
	await _hunt()
	await wait(1.0)


## The bot is kept outside the walls, and the two are put where they soon meet.
func _on_player_spawned(event: FlankMatchEvent) -> void:
	if event.player.kind == FlankMatch.PLAYER_BOT:
		event.player.actor.teleport(Vector3(0.0, 0.0, -30.0))
	else:
		event.player.actor.teleport(Vector3(-22.0 + 14.0 * event.team, 0.05, 2.0))
