extends "res://scenes/range/pilot.gd"
## Plays one part of a scripted match, logs an error for what does not happen, and quits.
##
## A server, a client named Early and then a client named Late each run it in their own process.

const Brain := preload("res://scenes/arena/brain.gd")
const Fighter := preload("res://scenes/arena/fighter.gd")
const Paths := preload("res://scenes/arena/paths.gd")
const Referee := preload("res://scenes/arena/referee.gd")
const PATIENCE := 120.0

@onready var _network: FlankNetwork = get_node("../Network")
@onready var _referee: Referee = get_node("../Referee")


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


func _expect(what: String, condition: Callable) -> void:
	if await until(condition, PATIENCE):
		print("autoplay: ", what)
	else:
		push_error("autoplay: expected that ", what)
		get_tree().quit(1)


## The kills and deaths of the fighter with this name, or -1 of each.
func _score(title: String) -> Vector2i:
	for fighter: Fighter in _referee.fighters():
		if fighter.display_name == title:
			return Vector2i(fighter.kills, fighter.deaths)
	return -Vector2i.ONE


func _expect_score(what: String, title: String, score: Vector2i) -> void:
	await _expect(what, func() -> bool: return _score(title) == score)


func _join() -> void:
	await _expect(
		"it joins and gets an actor",
		func() -> bool: return _network.local_actor != null and _network.local_actor.visible
	)
	actor = _network.local_actor


func _hunt() -> void:
	var brain := Brain.new()
	brain.paths = Paths.new(actor.world)
	brain.wobble = 0.0
	brain.firing_range = 12.0
	actor.add_child(brain)
	await _expect("it hunts the other down", func() -> bool: return (actor as Fighter).kills == 1)
	brain.queue_free()


func _serve() -> void:
	await _expect_score("Early kills Late", "Late", Vector2i(0, 1))
	await _expect_score("Late comes back and kills Early", "Early", Vector2i(1, 1))
	await _expect("both leave", func() -> bool: return _network.get_players().is_empty())


func _play_early() -> void:
	await _join()
	var start := actor.simulated_position
	await hold(&"flank_forward", 0.5)
	await _expect(
		"it moves", func() -> bool: return actor.simulated_position.distance_to(start) > 1
	)
	await _expect_score("it sees Late join", "Late", Vector2i.ZERO)
	await _hunt()
	await _expect_score("it sees Late leave", "Late", -Vector2i.ONE)
	await _expect_score("it is killed by Late", "Late", Vector2i(1, 1))
	await _expect("it respawns", actor.is_alive)


func _play_late() -> void:
	await _join()
	await _expect_score("it sees who was there before", "Early", Vector2i.ZERO)
	await _expect("it is killed", func() -> bool: return not actor.is_alive())
	await _expect("it respawns", actor.is_alive)
	_network.leave()
	await wait(1.0)
	_network.join()
	await _join()
	await _expect_score("it has its score again", "Late", Vector2i(0, 1))
	await _hunt()
	await wait(1.0)
