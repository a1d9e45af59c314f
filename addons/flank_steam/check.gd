extends Control
## Tries Flank's Steam calls against a real client, as Valve's test app, and lists what happened.

const ACHIEVEMENT := "ACH_WIN_ONE_GAME"
const LEADERBOARD := "Feet Traveled"
const LONG_BYTES := 2_000_000
const PINGS := 100

var _echoes := PackedInt32Array()

@onready var _lobby: FlankLobby = %Lobby


func _ready() -> void:
	multiplayer.connected_to_server.connect(_on_connected)
	multiplayer.peer_connected.connect(_on_peer_connected)
	_report(FlankSteam.is_running(), "start", FlankSteam.player_name + FlankSteam.last_error)
	if not FlankSteam.is_running():
		return
	_note("friends: %d" % FlankSteam.get_friends().size())
	_report(FlankSteam.set_rich_presence("status", "Checking Flank") == OK, "rich presence")
	var was_unlocked := FlankSteam.has_achievement(ACHIEVEMENT)
	FlankSteam.set_achievement(ACHIEVEMENT, not was_unlocked)
	_report(FlankSteam.has_achievement(ACHIEVEMENT) != was_unlocked, "achievement")
	FlankSteam.set_achievement(ACHIEVEMENT, was_unlocked)
	if FlankSteam.upload_score(LEADERBOARD, 1) == OK:
		var upload: FlankSteamEvent = await FlankSteam.score_uploaded
		_report(upload.error.is_empty(), "score", upload.error)
	if FlankSteam.fetch_leaderboard(LEADERBOARD, FlankSteam.ROWS_AROUND_PLAYER, 5) == OK:
		var board: FlankSteamEvent = await FlankSteam.leaderboard_fetched
		var ids := board.rows.map(func(row: FlankSteamPlayer) -> int: return row.id)
		_report(FlankSteam.steam_id in ids, "leaderboard", board.error)


func _note(text: String) -> void:
	(%Log as RichTextLabel).add_text(text + "\n")
	print(text)


func _report(is_good: bool, what: String, more := "") -> void:
	_note("%s %s %s" % ["ok  " if is_good else "FAIL", what, more])


@rpc("any_peer", "unreliable")
func _ping(sent: int) -> void:
	_pong.rpc_id(multiplayer.get_remote_sender_id(), sent)


@rpc("unreliable")
func _pong(sent: int) -> void:
	_echoes.append(Time.get_ticks_msec() - sent)


@rpc("any_peer", "reliable")
func _take_long(bytes: PackedByteArray) -> void:
	_report(bytes.size() == LONG_BYTES and bytes.count(7) == LONG_BYTES, "a long packet")
	_lobby.end_match()


func _on_peer_connected(peer: int) -> void:
	if multiplayer.is_server():
		_report(true, "a guest was let in", "as peer %d" % peer)


func _on_connected() -> void:
	_echoes.clear()
	for ping in PINGS:
		if _lobby.match_peer == null:
			return
		_ping.rpc_id(1, Time.get_ticks_msec())
		await get_tree().create_timer(0.03).timeout
	_echoes.sort()
	var median := _echoes[_echoes.size() >> 1] if _echoes else 0
	_report(
		_echoes.size() * 2 > PINGS, "datagrams", "%d of %d, %d ms" % [_echoes.size(), PINGS, median]
	)
	var bytes := PackedByteArray()
	bytes.resize(LONG_BYTES)
	bytes.fill(7)
	_take_long.rpc_id(1, bytes)


func _on_match_started(_event: FlankLobbyEvent) -> void:
	_note("the match has started")


func _on_match_ended(event: FlankLobbyEvent) -> void:
	_report(event.reason in [&"left", &"closed"], "the match has ended:", event.text)


func _on_screen_closed() -> void:
	get_tree().quit()
