extends "page.gd"
## A lobby's chat, and who came and went. Everything is added as plain text.

const Speaker := preload("../sounds/speaker.gd")
const MOST_LINES := 200
const NAME := Color(1, 0.7, 0.35)
const NOTE := Color(0.6, 0.66, 0.72)

@onready var _log: RichTextLabel = %Log


func attach(to: FlankLobby) -> void:
	lobby = to
	lobby.left.connect(_log.clear.unbind(1))
	lobby.chat_received.connect(_on_chat_received)
	lobby.member_joined.connect(_on_member_changed.bind(" is here"))
	lobby.member_left.connect(_on_member_changed.bind(" has left"))
	lobby.owner_changed.connect(_on_member_changed.bind(" owns the lobby now"))


func _write(lead: String, color: Color, rest: String) -> void:
	_log.push_color(color)
	_log.add_text(lead)
	_log.pop()
	_log.add_text(rest + "\n")
	if _log.get_paragraph_count() > MOST_LINES:
		_log.remove_paragraph(0)
	if is_visible_in_tree():
		Speaker.play($Beep)


func _on_chat_received(event: FlankLobbyEvent) -> void:
	_write(event.member.player_name + ": ", NAME, event.text)


func _on_member_changed(event: FlankLobbyEvent, what: String) -> void:
	_write(event.member.player_name + what, NOTE, "")


func _on_line_submitted(text: String) -> void:
	var refusal := lobby.send_chat(text)
	tell(refusal)
	if refusal.is_empty():
		(%Line as LineEdit).clear()
