extends Node
## One lobby in front of the arena and the RTS. A match is a scene that it adds, and frees again.

const Autoplay := preload("autoplay.gd")
const Battle := preload("res://scenes/battle/battle.gd")
const Screen := preload("res://addons/flank/lobby/screen.gd")
const StandIns := preload("res://addons/flank/lobby/stand_ins.gd")
const ARENA := "res://scenes/arena/arena.tscn"
const BACKDROP := "res://scenes/online/backdrop.tscn"
const MODES: Dictionary[String, Dictionary] = {
	"arena": {"max_players": 12, "team_count": 2, "allows_late_join": true},
	"battle": {"max_players": 3, "team_count": 1, "allows_late_join": false},
}

## What the owner of an arena lobby can choose from.
const RULESETS := "team_deathmatch kill_confirmed domination hardpoint search_and_destroy"

## The match, or else the backdrop.
var stage: Node

@onready var lobby: FlankLobby = $Lobby
@onready var screen: Screen = %Screen
@onready var _pretend: Button = %Pretend
@onready var _buttons: Dictionary[String, Button] = {"arena": %Arena, "battle": %Battle}


func _ready() -> void:
	%Modes.reparent(screen.extras)
	_pretend.visible = not FlankSteam.is_running()
	choose_mode("arena")
	_show((load(BACKDROP) as PackedScene).instantiate())
	if "--lobby" in OS.get_cmdline_user_args():
		add_child(Autoplay.new())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_menu"):
		lobby.end_match()


func choose_mode(mode: String) -> void:
	lobby.mode = mode
	for property: String in MODES[mode]:
		lobby.set(property, MODES[mode][property])
	var choices: Dictionary[String, PackedStringArray] = {}
	if mode == "battle":
		choices["faction"] = PackedStringArray(Battle.FACTIONS.keys())
	else:
		choices["ruleset"] = RULESETS.split(" ")
	screen.choices = choices
	_buttons[mode].button_pressed = true
	lobby.search()


func _show(next: Node) -> void:
	if stage != null:
		remove_child(stage)
		stage.queue_free()
	stage = next
	add_child(stage)


func _on_lobby_changed(_event: FlankLobbyEvent) -> void:
	# An invitation can lead into a lobby of the other mode.
	var current := lobby.current
	if current != null and current.mode != lobby.mode and current.mode in MODES:
		choose_mode(current.mode)
	for mode in _buttons:
		_buttons[mode].disabled = lobby.state != FlankLobby.STATE_IDLE and mode != lobby.mode
	_pretend.disabled = lobby.state != FlankLobby.STATE_IDLE
	if current == null:
		FlankSteam.set_rich_presence("status", "")
	else:
		FlankSteam.set_rich_presence(
			"status", "%s, %d players" % [lobby.mode, current.player_count]
		)


func _on_match_started(_event: FlankLobbyEvent) -> void:
	var game := (
		(load("res://scenes/%s/%s.tscn" % [lobby.mode, lobby.mode]) as PackedScene).instantiate()
	)
	game.set(&"lobby", lobby)
	if lobby.mode == "arena":
		game.set(&"is_guest", true)
		game.connect(&"left", _on_lobby_match_left.unbind(1), CONNECT_DEFERRED)
	_show(game)


func _on_lobby_match_left() -> void:
	lobby.end_match()


func _on_match_found(peer: FlankQuicPeer, _mode: String, _level: String) -> void:
	var game := (load(ARENA) as PackedScene).instantiate()
	game.set(&"is_guest", true)
	game.get_node("Network").set(&"player_name", lobby.player_name)
	game.connect(&"left", _on_server_left.bind(peer), CONNECT_DEFERRED | CONNECT_ONE_SHOT)
	multiplayer.multiplayer_peer = peer
	screen.hide()
	_show(game)


func _on_server_left(message: String, peer: FlankQuicPeer) -> void:
	var reason := peer.close_message if peer.close_reason == &"ticket" else message
	peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	_show((load(BACKDROP) as PackedScene).instantiate())
	screen.show()
	# One who has left on purpose gives the match up. One who was cut off can go back in.
	if reason.is_empty():
		await screen.queue.cancel()
	await screen.open_queue()
	screen.queue.noted.emit(reason)


func _on_match_ended(_event: FlankLobbyEvent) -> void:
	_show((load(BACKDROP) as PackedScene).instantiate())


func _on_pretend_pressed() -> void:
	var stand_ins := StandIns.new()
	stand_ins.lobby = lobby
	add_child(stand_ins)
	_pretend.hide()
	screen.open(FlankLobby.SERVICE_STEAM)


func _on_screen_closed() -> void:
	get_tree().change_scene_to_file("res://scenes/launcher/launcher.tscn")
