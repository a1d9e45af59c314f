extends Control
## Shows the score, who killed whom, and who has won.

const Fighter := preload("res://scenes/arena/fighter.gd")
const Referee := preload("res://scenes/arena/referee.gd")
const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const FRIEND := Color(0.45, 0.8, 1.0)
const FEED_LINES := 4
const FEED_SECONDS := 5.0

@export var referee: Referee
@export var network: FlankNetwork

var _feed: Array[String] = []
var _feed_left := 0.0
var _winner := ""

@onready var _names: Label = %Names
@onready var _scores: Label = %Scores
@onready var _kills: Label = %Kills
@onready var _banner: Label = %Banner


func _process(delta: float) -> void:
	var fighters := referee.fighters()
	fighters.sort_custom(_leads)
	var names := PackedStringArray(["FIRST TO %d" % referee.winning_kills])
	var scores := PackedStringArray(["K / D"])
	for fighter: Fighter in fighters:
		if not fighter.has_meta(&"on_board"):
			fighter.set_meta(&"on_board", true)
			fighter.died.connect(_on_died.bind(fighter))
		var is_friend := network.local_actor != null and fighter.team == network.local_actor.team
		(fighter.get_node("NameTag") as Label3D).modulate = FRIEND if is_friend else Color.WHITE
		var note := "  (you)" if fighter == network.local_actor else "  (ally)" if is_friend else ""
		names.append(fighter.display_name + note)
		scores.append("%d / %d" % [fighter.kills, fighter.deaths])
	_names.text = "\n".join(names)
	_scores.text = "\n".join(scores)

	_feed_left -= delta
	if _feed_left <= 0.0:
		_feed.clear()
	_kills.text = "\n".join(_feed)
	if referee.winner != _winner and not referee.winner.is_empty():
		Speaker.play($Chime)
	_winner = referee.winner
	_banner.text = "%s wins the round" % _winner if not _winner.is_empty() else ""


func _leads(a: Fighter, b: Fighter) -> bool:
	return [-a.kills, a.deaths, a.display_name] < [-b.kills, b.deaths, b.display_name]


func _on_died(damage: FlankDamage, victim: Fighter) -> void:
	var killer := damage.source as Fighter
	var verb := "headshot" if damage.zone == FlankHitbox.ZONE_HEAD else "dropped"
	if killer != null:
		_feed.append("%s  %s  %s" % [killer.display_name, verb, victim.display_name])
	else:
		_feed.append("%s fell" % victim.display_name)
	_feed = _feed.slice(-FEED_LINES)
	_feed_left = FEED_SECONDS
