extends Control
## A whole lobby screen for a [FlankLobby]. It hides itself during a match.
##
## It opens Steam if that is running. The LAN is opened only when the player asks.

## The player has pressed Back.
signal closed

const Browser := preload("browser.gd")
const Room := preload("room.gd")
const Speaker := preload("../sounds/speaker.gd")

@export var lobby: FlankLobby
## What each player picks in the lobby: a key of their member data, and its values.
@export var choices: Dictionary[String, PackedStringArray] = {}:
	set(value):
		choices = value
		if is_node_ready() and lobby != null:
			_room.offer(choices)

var _is_playing := false

## A row for controls of your own.
@onready var extras: HBoxContainer = %Extras
@onready var _browser: Browser = %Browser
@onready var _room: Room = %Room
@onready var _status: Label = %Status
@onready var _player_name: LineEdit = %PlayerName
@onready var _services: Array[Button] = [%Steam, %Lan, %Loopback]


func _ready() -> void:
	if lobby == null:
		push_error("%s: set its lobby property to a FlankLobby" % get_path())
		return
	if not lobby.is_node_ready():
		await lobby.ready
	_browser.attach(lobby)
	_room.attach(lobby)
	_room.offer(choices)
	_browser.noted.connect(_status.set_text)
	_room.noted.connect(_status.set_text)
	_player_name.text = lobby.player_name
	lobby.changed.connect(_redraw.unbind(1))
	lobby.entered.connect(_on_entered)
	lobby.match_started.connect(_on_entered)
	for ending: Signal in [lobby.failed, lobby.left, lobby.match_ended]:
		ending.connect(_on_ending)
	visibility_changed.connect(_on_visibility_changed)
	if lobby.service == FlankLobby.SERVICE_NONE:
		open(FlankLobby.SERVICE_STEAM)
	_redraw()
	_focus()


## Opens a service, or says why not.
func open(service: int) -> void:
	_status.text = ""
	if lobby.open(service) != OK:
		_status.text = Room.sentence(lobby.last_error)
		if service == FlankLobby.SERVICE_STEAM:
			_status.text += " You can play on the local network."
	_redraw()


func _redraw() -> void:
	var is_idle := lobby.state == FlankLobby.STATE_IDLE
	for index in _services.size():
		_services[index].set_pressed_no_signal(lobby.service == index + 1)
		_services[index].disabled = not is_idle and lobby.service != index + 1
	_player_name.visible = lobby.service != FlankLobby.SERVICE_STEAM
	var has_turned := _browser.visible != is_idle or _browser.service != lobby.service
	_browser.visible = is_idle
	_room.visible = not is_idle
	_browser.redraw()
	_room.redraw()
	if _is_playing != (lobby.state == FlankLobby.STATE_PLAYING):
		_is_playing = not _is_playing
		visible = not _is_playing
	if visible and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	if has_turned:
		_browser.refresh()
	if has_turned or get_viewport().gui_get_focus_owner() == null:
		_focus()


func _focus() -> void:
	if not is_visible_in_tree():
		return
	if lobby.service == FlankLobby.SERVICE_NONE:
		(%Lan as Button).grab_focus()
	elif _browser.visible:
		_browser.focus()
	else:
		_room.focus()


func _on_visibility_changed() -> void:
	if is_visible_in_tree() and lobby.service == FlankLobby.SERVICE_NONE:
		open(FlankLobby.SERVICE_STEAM)
	_focus()


func _on_entered(_event: FlankLobbyEvent) -> void:
	_status.text = ""
	Speaker.play($Chime)


func _on_ending(event: FlankLobbyEvent) -> void:
	if event.reason != &"left":
		_status.text = Room.sentence(event.text)


func _on_name_changed(text: String) -> void:
	lobby.player_name = text


func _on_back_pressed() -> void:
	lobby.open(FlankLobby.SERVICE_NONE)
	closed.emit()
