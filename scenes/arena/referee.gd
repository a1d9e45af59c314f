extends Node
## The arena's rules, which run on the server only: bots, the score and rounds.

const Brain := preload("res://scenes/arena/brain.gd")
const Fighter := preload("res://scenes/arena/fighter.gd")
const Paths := preload("res://scenes/arena/paths.gd")
const BOT_NAMES: Array[String] = ["Bot Flint", "Bot Moss", "Bot Slate", "Bot Reed", "Bot Ash"]

@export var world: FlankWorld
@export var network: FlankNetwork
## Bots fill the arena up to this many fighters.
@export_range(0, 6) var least_fighters := 4
@export_range(1, 100) var winning_kills := 15
## What a kill gives back.
@export_range(0, 100) var health_for_kill := 35.0

## Who has won the round that is over. The network copies it to every client.
var winner := ""
## With a lobby, fighters are on its teams. Otherwise each is alone.
var lobby: FlankLobby

var _bots: Array[Fighter] = []
var _paths: Paths
var _teams := 0
## The kills and deaths of players who have left, by name.
var _absent: Dictionary[String, Vector2i] = {}

@onready var _interval: Timer = $Interval


func _ready() -> void:
	if "--no-bots" in OS.get_cmdline_user_args():
		least_fighters = 0


func fighters() -> Array[Fighter]:
	var all: Array[Fighter] = []
	for fighter: Fighter in get_tree().get_nodes_in_group(&"fighters"):
		if fighter.world == world and not fighter.is_queued_for_deletion():
			all.append(fighter)
	return all


func _enrol(fighter: Fighter, title: String, peer := 0) -> void:
	var taken := fighters().map(func(other: Fighter) -> String: return other.display_name)
	var number := 1
	fighter.display_name = title
	while fighter.display_name in taken:
		number += 1
		fighter.display_name = "%s %d" % [title, number]
	fighter.team = _team_for(fighter, peer)
	fighter.died.connect(_on_died.bind(fighter))


## A bot goes to the smaller team.
func _team_for(fighter: Fighter, peer: int) -> int:
	if lobby == null:
		_teams += 1
		return _teams - 1
	var member := lobby.get_member_of_peer(peer)
	if member != null:
		return member.team
	var teams := (
		fighters()
		. filter(func(other: Fighter) -> bool: return other != fighter)
		. map(func(other: Fighter) -> int: return other.team)
	)
	return int(teams.count(1) < teams.count(0))


func _balance_bots() -> void:
	var wanted := least_fighters - network.get_players().size()
	if network.role != FlankNetwork.ROLE_SERVER or network.get_players().is_empty():
		wanted = 0
	while _bots.size() > maxi(wanted, 0):
		_bots.pop_at(_spare_bot()).queue_free()
	while _bots.size() < mini(wanted, BOT_NAMES.size()):
		var bot: Fighter = world.spawn(&"bot", network.find_spawn_point())
		var brain := Brain.new()
		_paths = _paths if _paths != null else Paths.new(world)
		brain.paths = _paths
		bot.add_child(brain)
		_enrol(bot, BOT_NAMES[_bots.size()])
		_bots.append(bot)


## The place of the last bot on the largest team.
func _spare_bot() -> int:
	var teams := fighters().map(func(fighter: Fighter) -> int: return fighter.team)
	var sizes := _bots.map(func(bot: Fighter) -> int: return teams.count(bot.team))
	return sizes.rfind(sizes.max())


func _on_peer_joined(player: FlankPeerEvent) -> void:
	var fighter := player.actor as Fighter
	var title := player.player_name.strip_edges().left(20)
	_enrol(fighter, title if not title.is_empty() else "Player", player.peer_id)
	var score: Vector2i = _absent.get(fighter.display_name, Vector2i.ZERO)
	fighter.kills = score.x
	fighter.deaths = score.y
	_balance_bots()


func _on_peer_left(player: FlankPeerEvent) -> void:
	var fighter := player.actor as Fighter
	_absent[fighter.display_name] = Vector2i(fighter.kills, fighter.deaths)
	_balance_bots()


func _on_session_ended(_player: FlankPeerEvent) -> void:
	_balance_bots()
	_interval.stop()
	_absent.clear()
	winner = ""


func _on_died(damage: FlankDamage, victim: Fighter) -> void:
	if victim in _bots:
		victim.create_tween().tween_callback(_revive.bind(victim)).set_delay(
			network.respawn_seconds
		)
	var killer := damage.source as Fighter
	if not winner.is_empty():
		return
	victim.deaths += 1
	if killer == null or killer.team == victim.team:
		return
	killer.kills += 1
	if killer.is_alive():
		killer.health += health_for_kill
		killer.weapon.reserve = maxi(
			killer.weapon.reserve, killer.weapon.definition.starting_reserve
		)
	if killer.kills >= winning_kills:
		winner = killer.display_name
		_interval.start()


func _revive(fighter: Fighter) -> void:
	var start := network.find_spawn_point()
	fighter.respawn(start.origin)
	fighter.look_angles = Vector2(rad_to_deg(start.basis.get_euler().y), 0.0)


func _on_interval_timeout() -> void:
	winner = ""
	_absent.clear()
	for fighter: Fighter in fighters():
		fighter.kills = 0
		fighter.deaths = 0
		if fighter.is_alive():
			_revive(fighter)
