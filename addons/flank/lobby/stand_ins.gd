extends Node
## Runs the game on a fake Steam with some pretend players, so that a lobby screen has life in it.
##
## They host, accept invitations, get ready, chat and answer a quick match. They never play,
## so they hand their lobby to the player. Each has `stand_in` in their member data.
## One that was left in a scene does nothing in a release build, so that players get the real Steam.

const NAMES: Array[String] = ["Flint", "Moss", "Slate", "Reed", "Ash", "Wren", "Fern", "Brook"]
const GREETINGS: Array[String] = ["Hello!", "Good to see you.", "Ready when you are."]
const COPIED: Array[StringName] = [
	&"game_name",
	&"game_version",
	&"mode",
	&"max_players",
	&"min_players",
	&"team_count",
	&"allows_late_join",
	&"fill_seconds"
]

## The player's lobby, whose settings they copy.
@export var lobby: FlankLobby
@export_range(1, 8) var count := 6

## The player. Set its delay and its failure rate to see how a screen copes.
var fake := FlankFakeSteam.new()

var _others: Array[FlankLobby] = []
var _is_release := not OS.is_debug_build()
var _is_active := false


func _enter_tree() -> void:
	_is_active = owner == null or not _is_release
	if _is_active:
		FlankSteam.start_fake(fake)


func _ready() -> void:
	if not _is_active:
		return
	# An autoload is still on the Steam of the last visit.
	if lobby.service == FlankLobby.SERVICE_STEAM:
		lobby.open(FlankLobby.SERVICE_NONE)
		lobby.open(FlankLobby.SERVICE_STEAM)
	for index in mini(count, NAMES.size()):
		var other := FlankLobby.new()
		other.fake_steam = fake.add_player("Bot " + NAMES[index])
		other.set_member_data("stand_in", "yes")
		other.sets_multiplayer_peer = false
		other.skill = lobby.skill + (index * 53) % 160 - 80
		other.member_joined.connect(_greet.bind(other))
		other.match_started.connect(other.end_match.unbind(1))
		add_child(other)
		other.open(FlankLobby.SERVICE_STEAM)
		_others.append(other)
	var timer := Timer.new()
	timer.timeout.connect(_act)
	add_child(timer)
	timer.start(0.6)
	lobby.changed.connect(_make_way.unbind(1))


func _exit_tree() -> void:
	if _is_active:
		FlankSteam.stop()


## The first third host, unless the player is in a quick match. The others come to the player.
func _act() -> void:
	var is_quick := lobby.state == FlankLobby.STATE_SEARCHING
	var is_called := _has_free_seat(is_quick)
	for index in _others.size():
		var other := _others[index]
		var hosts := index < _others.size() / 3.0 and other.mode == lobby.mode and not is_quick
		_copy_settings(other)
		if other.fake_steam.accept_invite() or other.state == FlankLobby.STATE_JOINING:
			continue
		if other.members.any(_is_player):
			other.is_ready = not other.current.is_playing
			other.hand_over(fake.steam_id)
		elif other.state != FlankLobby.STATE_IDLE:
			if not hosts or other.members.size() > 1:
				other.leave()
		elif hosts:
			other.host()
		elif is_called:
			is_called = false
			other.join(lobby.current.join_code)


## A quick match would seat the player in a hosted lobby, which does not start by itself.
func _make_way() -> void:
	if lobby.state == FlankLobby.STATE_SEARCHING:
		for other in _others:
			if other.members.size() == 1:
				other.leave()


func _copy_settings(other: FlankLobby) -> void:
	for property in COPIED:
		other.set(property, lobby.get(property))
	for key: String in lobby.member_data:
		other.set_member_data(key, other.member_data.get(key, lobby.member_data[key]))


## They leave one seat of a hosted lobby for an invitation.
func _has_free_seat(is_quick: bool) -> bool:
	if lobby.current == null or lobby.service != FlankLobby.SERVICE_STEAM:
		return false
	var free_seats := lobby.current.max_players - lobby.current.player_count
	var is_public := lobby.visibility == FlankLobby.VISIBILITY_PUBLIC
	return (
		free_seats > 0
		if is_quick
		else free_seats > 1 and is_public and not lobby.current.is_playing
	)


func _is_player(member: FlankLobbyMember) -> bool:
	return member.id == fake.steam_id


func _greet(event: FlankLobbyEvent, other: FlankLobby) -> void:
	if _is_player(event.member) or randf() < 0.2:
		other.send_chat(GREETINGS.pick_random())
