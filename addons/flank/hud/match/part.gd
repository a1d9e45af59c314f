extends Control
## A part of the HUD of a match.

const Needs := preload("../../prefabs/match/needs.gd")
const Options := preload("../../menus/options.gd")
const Words := preload("words.gd")

## How long `known_players` keeps its answer.
const KNOWN_FRAMES := 6
## How far `draw_text` reaches to each side of its place, in pixels.
const TEXT_REACH := 150.0

## When empty, it is that of the nearest node above that has one.
@export var game: FlankMatch
## Which of the people at this machine it is for.
@export_range(0, 3) var seat := 0

var _known: Array[KnownPlayer] = []
var _known_until := 0


## What a mark needs of a player, in plain variables that are quick to read in every frame.
class KnownPlayer:
	var actor: FlankActor
	var title := ""
	var team := 0
	var color := Color.WHITE
	var is_viewer := false


func _enter_tree() -> void:
	var above := get_parent()
	while game == null and above != null:
		game = above.get(&"game") as FlankMatch
		seat = above.get(&"seat") if game != null and &"seat" in above else seat
		above = above.get_parent()
	Needs.check(self, [&"game"])


## Has a method called when the match jumps to another time, by a load or a seek in a replay.
func on_jump(method: Callable) -> void:
	if game.world != null:
		game.world.state_loaded.connect(method)


## The player whom it is for, or null for an onlooker.
func viewer() -> FlankMatchPlayer:
	return game.get_local_player(seat)


func is_viewer(player: FlankMatchPlayer) -> bool:
	var me := viewer()
	return player != null and me != null and player.id == me.id


## The players of whom `is_known` holds, as of one of the last few frames.
func known_players() -> Array[KnownPlayer]:
	if Engine.get_process_frames() >= _known_until:
		# Parts take their turns in different frames.
		var turn := (Engine.get_process_frames() + get_index()) % KNOWN_FRAMES
		_known_until = Engine.get_process_frames() + KNOWN_FRAMES - turn
		_list_known()
	return _known.filter(_is_present)


## Whether the viewer may know where a player is: an ally, the hostage, or one who is revealed.
func is_known(player: FlankMatchPlayer, to: FlankMatchPlayer) -> bool:
	var actor := player.actor
	if actor == null or not actor.is_alive() or actor.presence == FlankActor.PRESENCE_ABSENT:
		return false
	return (
		to == null
		or to.team < 0
		or player.team in [to.team, -1]
		or game.is_revealed(actor, to.team)
	)


func draw_text(at: Vector2, text: String, color: Color, font_size := 14) -> void:
	var font := get_theme_font(&"font", &"Heading")
	var from := at + Vector2(-TEXT_REACH, font_size * 0.35)
	var middle := HORIZONTAL_ALIGNMENT_CENTER
	var width := TEXT_REACH * 2.0
	draw_string_outline(font, from, text, middle, width, font_size, 5, Color(0, 0, 0, color.a))
	draw_string(font, from, text, middle, width, font_size, color)


func _is_present(known: KnownPlayer) -> bool:
	return is_instance_valid(known.actor) and known.actor.is_inside_tree()


func _list_known() -> void:
	var me := viewer()
	_known.clear()
	for player in game.get_players():
		if is_known(player, me):
			var known := KnownPlayer.new()
			known.actor = player.actor
			known.title = Words.name_of(player)
			known.team = player.team
			known.color = Options.team_color(known.team)
			known.is_viewer = me != null and player.id == me.id
			_known.append(known)
