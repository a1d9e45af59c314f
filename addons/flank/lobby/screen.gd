extends Control
## A whole lobby screen for a [FlankLobby]. It hides itself during a match.
##
## It opens Steam if that is running. The LAN is opened only when the player asks.

## The player has pressed Back.
signal closed
## A matchmaker has found a match. Give the peer to `multiplayer`, and load the level.
signal match_found(peer: FlankQuicPeer, mode: String, level: String)

const Browser := preload("browser.gd")
const Queue := preload("queue.gd")
const Room := preload("room.gd")
const Speaker := preload("../sounds/speaker.gd")

@export var lobby: FlankLobby
## With the address of a `flank matchmaker`, the screen offers that beside Steam and the LAN.
@export var matchmaker_url := ""
## What each player picks in the lobby: a key of their member data, and its values.
@export var choices: Dictionary[String, PackedStringArray] = {}:
	set(value):
		choices = value
		if is_node_ready() and lobby != null:
			_room.offer(choices)

var _is_playing := false

## A row for controls of your own.
@onready var extras: HBoxContainer = %Extras
@onready var queue: Queue = %Queue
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
	queue.lobby = lobby
	queue.noted.connect(_status.set_text)
	queue.match_found.connect(match_found.emit)
	(queue.get_node("%Address") as LineEdit).text = matchmaker_url
	(%Matchmaker as Button).visible = not matchmaker_url.is_empty()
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
	queue.hide()
	_status.text = ""
	if lobby.open(service) != OK:
		_status.text = Room.sentence(lobby.last_error)
		if service == FlankLobby.SERVICE_STEAM:
			_status.text += " You can play on the local network."
	_redraw()


## Shows the matchmaker's page. Nothing is sent to it before this.
func open_queue() -> void:
	open(FlankLobby.SERVICE_NONE)
	queue.show()
	_redraw()
	await queue.refresh()
	_focus()


func _redraw() -> void:
	var is_idle := lobby.state == FlankLobby.STATE_IDLE
	for index in _services.size():
		_services[index].set_pressed_no_signal(lobby.service == index + 1)
		_services[index].disabled = not is_idle and lobby.service != index + 1
	(%Matchmaker as Button).set_pressed_no_signal(queue.visible)
	(%Matchmaker as Button).disabled = not is_idle
	_player_name.visible = lobby.service != FlankLobby.SERVICE_STEAM
	var browses := is_idle and not queue.visible
	extras.visible = not queue.visible
	var has_turned := _browser.visible != browses or _browser.service != lobby.service
	_browser.visible = browses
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
	if queue.visible:
		queue.focus()
	elif lobby.service == FlankLobby.SERVICE_NONE:
		(%Lan as Button).grab_focus()
	elif _browser.visible:
		_browser.focus()
	else:
		_room.focus()


func _on_visibility_changed() -> void:
	if is_visible_in_tree() and lobby.service == FlankLobby.SERVICE_NONE and not queue.visible:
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
