extends Node3D
## A whole game on one map. FlankMatch has the rules, and this starts and ends its matches.
##
## After `--`, it takes FlankNetwork's arguments, `--ruleset=NAME` and `--no-bots`.

## The player has left a match that a lobby or a matchmaker led them into.
signal left(message: String)

const Autoplay := preload("autoplay.gd")
const Replays := preload("replays.gd")
const Screens := preload("res://addons/flank/prefabs/match/screens.gd")

## How long a server with no player of its own shows the result.
const RESULT_SECONDS := 12.0

@export var day: Environment
@export var night: Environment

## The lobby whose match this is, if any. It has the teams.
var lobby: FlankLobby
## Whether another scene has made the connection, and takes over when it ends.
var is_guest := false

var _result_left := 0.0
## The name of the ruleset that is being recorded, and whether a round of it has begun.
var _recorded := ""
var _has_begun := false

@onready var game: FlankMatch = $Match
@onready var network: FlankNetwork = $Network
@onready var replay: FlankReplay = $Replay
@onready var screens: Screens = $Screens
@onready var _world: FlankWorld = $World


func _ready() -> void:
	if lobby != null:
		network.player_name = lobby.local_member.player_name
	if "--autoplay" in OS.get_cmdline_user_args():
		add_child(Autoplay.new())


func _process(delta: float) -> void:
	($Orbit as Node3D).rotate_y(delta * 0.04)
	var rules := game.active_ruleset
	if rules == null:
		($Orbit/Overview as Camera3D).make_current()
	var is_under_way := rules != null and game.phase != FlankMatch.PHASE_OVER
	if network.role == FlankNetwork.ROLE_CLIENT and is_under_way and _recorded.is_empty():
		_start_recording()
	_has_begun = _has_begun or game.round_number > 0
	var is_night := rules != null and rules.is_night
	($Environment as WorldEnvironment).environment = night if is_night else day
	($Sun as Light3D).light_energy = 0.05 if is_night else 0.68
	($Docks/Lamps as Node3D).visible = is_night
	_result_left = _result_left - delta if game.phase == FlankMatch.PHASE_OVER else RESULT_SECONDS
	if _result_left <= 0.0 and network.dedicated:
		play(
			game.rulesets[
				(game.rulesets.find(_find(rules.ruleset_name)) + 1) % game.rulesets.size()
			]
		)


func _exit_tree() -> void:
	get_tree().paused = false
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_help"):
		network.show_overlay = not network.show_overlay
	elif event.is_action_pressed(&"showcase_debug"):
		network.draws_shots = not network.draws_shots


## Whether this machine can start a match.
func decides() -> bool:
	return network.role in [FlankNetwork.ROLE_OFFLINE, FlankNetwork.ROLE_SERVER]


func play(ruleset: FlankRuleset, people := 1) -> void:
	_shelve_recording()
	if people != screens.views.size():
		game.stop()
		screens.split(people)
	game.ruleset = ruleset.duplicate()
	game.ruleset.fills_with_bots = (
		ruleset.fills_with_bots and "--no-bots" not in OS.get_cmdline_user_args()
	)
	game.player_name = network.player_name
	_world.random_seed = randi()
	if game.start().is_empty():
		_start_recording()


func watch(path: String) -> bool:
	leave()
	replay.paused = false
	replay.speed = 1.0
	return replay.open(path) == OK


## Plays on from the replay, as the player whom the camera follows.
func take_over() -> void:
	var spectator := screens.views[0].get_node("Spectator")
	if game.get_player(spectator.get(&"followed")) == null:
		spectator.call(&"follow_next")
	var player := game.get_player(spectator.get(&"followed"))
	if player != null and player.kind <= FlankMatch.PLAYER_BOT and replay.can_take_over:
		replay.take_over(player.id)


## Ends the match, the replay or the connection.
func leave() -> void:
	_shelve_recording()
	if replay.is_playing:
		replay.take_over()
	if decides():
		game.stop()
	network.leave()
	if screens.views.size() > 1:
		screens.split(1)


func _find(title: String) -> FlankRuleset:
	var is_it := func(ruleset: FlankRuleset) -> bool: return ruleset.ruleset_name == title
	return game.rulesets[maxi(game.rulesets.find_custom(is_it), 0)]


func _start_recording() -> void:
	replay.start_recording("docks")
	_recorded = game.active_ruleset.ruleset_name
	_has_begun = false


func _shelve_recording() -> void:
	if replay.is_recording:
		var is_worth_it := _has_begun or game.round_number > 0
		replay.stop_recording(Replays.new_path(_recorded) if is_worth_it else "")
	_recorded = ""


func _on_session_started(_player: FlankPeerEvent) -> void:
	if network.role != FlankNetwork.ROLE_SERVER:
		return
	var title: String = lobby.member_data.get("ruleset", "") if lobby != null else ""
	for argument in OS.get_cmdline_user_args():
		title = argument.get_slice("=", 1) if argument.begins_with("--ruleset=") else title
	play(_find(title))
	if lobby == null:
		print("arena: listening on %s port %d" % [network.bind_address, network.port])


func _on_player_joined(event: FlankMatchEvent) -> void:
	var member := (
		lobby.get_member_of_peer(event.player.peer_id)
		if lobby != null and event.player != null
		else null
	)
	if member != null and decides() and game.active_ruleset.team_count == 2:
		game.change_team(event.player.id, member.team)


func _on_ended(_event: FlankMatchEvent) -> void:
	_shelve_recording.call_deferred()


func _on_peer_came_or_went(player: FlankPeerEvent, what: String) -> void:
	var title := JSON.stringify(player.player_name)
	print("arena: peer %d %s %s %s" % [player.peer_id, title, what, player.message])
