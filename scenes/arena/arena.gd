extends Node3D
## The arena's menu and keys. The Network node does the rest, and obeys `--server` and `--join`.

const LAUNCHER := "res://scenes/launcher/launcher.tscn"
const Autoplay := preload("res://scenes/arena/autoplay.gd")

## The lobby whose match this is, if any. It then has the menu, and the teams.
var lobby: FlankLobby

@onready var _network: FlankNetwork = $Network
@onready var _overview: Camera3D = $Orbit/Overview
@onready var _menu: Control = %Menu
@onready var _board: Control = %Board
@onready var _status: Label = %Status
@onready var _player_name: LineEdit = %PlayerName
@onready var _address: LineEdit = %Address
@onready var _link: OptionButton = %Link
@onready var _audience: OptionButton = %Audience
@onready var _mouse_free: Control = %MouseFree


func _ready() -> void:
	if lobby != null:
		_network.player_name = lobby.local_member.player_name
		$Referee.set(&"lobby", lobby)
	_player_name.text = _network.player_name
	_link.selected = _network.simulated_link
	(%Host as Button).grab_focus()
	if "--autoplay" in OS.get_cmdline_user_args():
		add_child(Autoplay.new())


func _process(delta: float) -> void:
	($Orbit as Node3D).rotate_y(delta * 0.06)
	var is_playing := _network.role in [FlankNetwork.ROLE_SERVER, FlankNetwork.ROLE_CLIENT]
	_menu.visible = not is_playing and lobby == null
	_board.visible = is_playing
	var has_mouse := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	_mouse_free.visible = _network.local_actor != null and not has_mouse
	if _network.local_actor == null:
		_overview.make_current()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_help"):
		_network.show_overlay = not _network.show_overlay
	elif event.is_action_pressed(&"showcase_debug"):
		_network.draws_shots = not _network.draws_shots
	elif event.is_action_pressed(&"showcase_menu") and _board.visible and lobby == null:
		_network.leave()


func _on_host_pressed() -> void:
	_network.player_name = _player_name.text
	_network.bind_address = "*" if _audience.selected == 1 else "127.0.0.1"
	if _network.role == FlankNetwork.ROLE_OFFLINE and _network.host() != OK:
		_status.text = "Cannot listen on port %d. Is another server running?" % _network.port


func _on_join_pressed() -> void:
	_network.player_name = _player_name.text
	if _network.role == FlankNetwork.ROLE_OFFLINE:
		var has_begun := _network.join(_address.text.strip_edges()) == OK
		_status.text = "Connecting..." if has_begun else "That address was not found."


func _on_link_selected(index: int) -> void:
	_network.simulated_link = index


func _on_back_pressed() -> void:
	get_tree().change_scene_to_file(LAUNCHER)


func _on_session_started(_player: FlankPeerEvent) -> void:
	if _network.role == FlankNetwork.ROLE_SERVER and lobby == null:
		print("arena: listening on %s port %d" % [_network.bind_address, _network.port])


func _on_session_ended(player: FlankPeerEvent) -> void:
	_status.text = "Offline: %s." % player.message
	(%Host as Button).grab_focus.call_deferred()


func _on_peer_came_or_went(player: FlankPeerEvent, what: String) -> void:
	var title := JSON.stringify(player.player_name)
	print("arena: peer %d %s %s %s" % [player.peer_id, title, what, player.message])
