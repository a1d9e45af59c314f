extends "part.gd"
## The scores and the clock, and a line for each turn that the match takes.

const Speaker := preload("../../sounds/speaker.gd")

const NEWS_SECONDS := 3.0

@export var good_sound: AudioStream
@export var bad_sound: AudioStream

var _news_left := 0.0

@onready var _news: Label = %News
@onready var _detail: Label = %Detail


func _ready() -> void:
	if game != null:
		game.phase_changed.connect(_on_phase_changed)
		game.objective_changed.connect(_on_objective_changed)
		game.round_ended.connect(_on_round_ended)
		game.ended.connect(_on_round_ended)
		game.reward_earned.connect(_on_reward.bind("%s ready"))
		game.reward_used.connect(_on_reward.bind("%s called"))
		game.request_refused.connect(_on_request_refused)
		on_jump(func() -> void: _news_left = 0.0)


func _process(delta: float) -> void:
	_news_left -= delta
	(%Lines as Control).modulate.a = clampf(_news_left * 3.0, 0.0, 1.0)
	var rules := game.active_ruleset
	if rules == null:
		return
	var me := viewer()
	var own := maxi(me.team, 0) if me != null else 0
	var rival := 1 if own == 0 else 0
	var best := game.get_score(rival)
	for team in game.team_count:
		if team != own and team != rival and game.get_score(team) > best:
			rival = team
			best = game.get_score(team)
	for row: Array in [[%Own, own], [%Rival, rival]]:
		var label: Label = row[0]
		label.text = str(
			game.get_rounds_won(row[1]) if rules.rounds_to_win > 1 else game.get_score(row[1])
		)
		label.modulate = Options.team_color(row[1])
	if rules.objective == FlankRuleset.OBJECTIVE_WAVES:
		(%Rival as Label).text = str(game.invaders_left)
	(%Clock as Label).text = Words.clock(game.seconds_left)
	(%Stage as Label).text = _stage(rules, own)


func announce(text: String, color := Color.WHITE, detail := "", is_good := true) -> void:
	_news.text = text
	_news.modulate = color
	_detail.text = detail
	_news_left = NEWS_SECONDS
	Speaker.play($Sound, good_sound if is_good else bad_sound)


func _stage(rules: FlankRuleset, team: int) -> String:
	if game.state or game.is_overtime:
		return Words.of(game.state) if game.state else tr("Overtime")
	if game.phase < FlankMatch.PHASE_PLAY:
		return tr(["Waiting for players", "Warm-up", "Setup"][game.phase])
	if rules.objective == FlankRuleset.OBJECTIVE_WAVES:
		return tr("Wave %d of %d") % [game.wave, rules.waves]
	if rules.has_sides():
		return tr("Round %d: %s") % [game.round_number, Words.team_name(game, team)]
	return tr("First to %d") % rules.score_limit if rules.score_limit > 0 else ""


func _is_ours(team: int) -> bool:
	return team < 0 or viewer() == null or viewer().team == team


func _on_phase_changed(event: FlankMatchEvent) -> void:
	var rules := game.active_ruleset
	if event.label or (game.is_overtime and game.phase == FlankMatch.PHASE_PLAY):
		announce(_stage(rules, 0))
	elif game.phase in [FlankMatch.PHASE_SETUP, FlankMatch.PHASE_PLAY]:
		announce(tr(rules.ruleset_name.capitalize()), Color.WHITE, tr(rules.description))


func _on_objective_changed(event: FlankMatchEvent) -> void:
	if event.what not in [&"confirmed", &"denied", &"supplied"] or is_viewer(event.player):
		var color := Options.team_color(event.team)
		announce(Words.of(event.what, event.label), color, "", _is_ours(event.team))


func _on_round_ended(event: FlankMatchEvent) -> void:
	var verdict := Words.verdict(game, event.team, viewer())
	announce(verdict, Options.team_color(event.team), Words.of(event.what), _is_ours(event.team))


func _on_reward(event: FlankMatchEvent, text: String) -> void:
	if is_viewer(event.player) or (event.label == &"air_strike" and event.position):
		var color := Options.team_color(event.team)
		announce(tr(text) % Words.of(event.label), color, "", _is_ours(event.team))


func _on_request_refused(event: FlankMatchEvent) -> void:
	if is_viewer(event.player):
		announce("", Color.WHITE, Words.of(event.what), false)
