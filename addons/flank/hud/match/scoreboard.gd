extends "part.gd"
## Every player's points, kills and deaths, team by team.

const HEADINGS: Array[String] = ["Points", "Kills", "Deaths"]

var _wait := 0.0

@onready var _table: GridContainer = %Table


func _ready() -> void:
	visibility_changed.connect(refresh)


func _process(delta: float) -> void:
	_wait -= delta
	if _wait <= 0.0:
		refresh()


func refresh() -> void:
	if not is_visible_in_tree() or game == null or game.active_ruleset == null:
		return
	_wait = 0.25
	var has_teams := game.active_ruleset.team_count > 0
	var players := game.get_players().filter(_is_listed)
	var order := func(player: FlankMatchPlayer) -> Array:
		return [player.team if has_teams else 0, -player.points, player.id]
	players.sort_custom(func(a: Object, b: Object) -> bool: return order.call(a) < order.call(b))
	var cell := 0
	var team := -1
	for player: FlankMatchPlayer in players:
		var color := Options.team_color(player.team)
		if cell == 0 or (has_teams and player.team != team):
			var title := Words.team_name(game, player.team) if has_teams else ""
			cell = _fill(
				cell, [title.to_upper()] + HEADINGS.map(tr), color if has_teams else Color.GRAY
			)
		team = player.team
		var title := player.player_name
		title = tr("%s (bot)") % title if player.kind == FlankMatch.PLAYER_BOT else title
		var is_out := player.actor != null and not player.actor.is_alive()
		var tint := Color.GOLD if is_viewer(player) else Color.WHITE
		tint.a = 0.55 if is_out and game.phase != FlankMatch.PHASE_OVER else 1.0
		cell = _fill(cell, [title, player.points, player.kills, player.deaths], tint)
	for spare: Control in _table.get_children().slice(cell):
		spare.hide()


func _is_listed(player: FlankMatchPlayer) -> bool:
	return player.kind <= FlankMatch.PLAYER_BOT and player.team >= 0 and not player.has_left


## Writes a row from a cell on, and returns the cell after it.
func _fill(first: int, texts: Array, color: Color) -> int:
	for column in texts.size():
		if first + column == _table.get_child_count():
			_table.add_child(_table.get_child(column).duplicate())
		var label: Label = _table.get_child(first + column)
		label.text = str(texts[column])
		label.modulate = color
		label.show()
	return first + texts.size()
