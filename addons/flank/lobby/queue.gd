extends "page.gd"
## Queues on a matchmaker, alone or with a party, and shows its leaderboard.

## The peer is dialling the server, with the player's ticket.
signal match_found(peer: FlankQuicPeer, mode: String, level: String)

const Matchmaker := preload("matchmaker.gd")

const GET := HTTPClient.METHOD_GET

var _modes: Array = []
var _is_waiting := false
## Whether the player has a match, which they may have dropped out of.
var _is_matched := false
var _is_polling := false
var _is_in_party := false

@onready var matchmaker: Matchmaker = $Matchmaker
@onready var _mode: OptionButton = %Mode
@onready var _region: OptionButton = %Region
@onready var _find: Button = %Find


func focus() -> void:
	(%Connect as Button if _find.disabled else _find).grab_focus()


## Asks what the matchmaker offers.
func refresh() -> void:
	matchmaker.url = (%Address as LineEdit).text.strip_edges()
	matchmaker.player_name = lobby.player_name
	await matchmaker.introduce()
	var chosen := _mode.selected
	var offer := await _ask(GET, "/v1/modes")
	_modes = offer.get("modes", [])
	_mode.clear()
	for mode: Dictionary in _modes:
		_mode.add_item(str(mode.name).capitalize())
	_find.disabled = _modes.is_empty()
	if _modes:
		_mode.select(clampi(chosen, 0, _modes.size() - 1))
		_on_mode_selected(_mode.selected)
		_show_party(await _ask(GET, "/v1/party"))
	elif offer:
		noted.emit("No server is running for this matchmaker.")


## Leaves the queue, and gives up a match that it has found.
func cancel() -> void:
	_is_waiting = false
	_take(await _ask(HTTPClient.METHOD_DELETE, "/v1/queue"))


func _ask(method: HTTPClient.Method, route: String, body: Dictionary = {}) -> Dictionary:
	var answer := await matchmaker.ask(method, route, body)
	(%NewAccount as Button).visible = matchmaker.is_locked_out
	noted.emit(sentence(matchmaker.last_error) if answer.is_empty() else "")
	return answer


## A match is dialled when it is new, or when the player asks for it again.
func _take(answer: Dictionary, redials := false) -> void:
	var state: String = answer.get("state", "waiting" if _is_waiting else "idle")
	var dials := state == "matched" and (redials or not _is_matched)
	_is_waiting = state == "waiting"
	_is_matched = state == "matched"
	(%GiveUp as Button).visible = _is_matched
	_find.text = "Rejoin the match" if _is_matched else "Find a match"
	if _is_waiting:
		_find.text = tr("Searching, %d s: cancel") % answer.get("seconds", 0)
	if not is_visible_in_tree() and _is_waiting and answer:
		cancel()
	elif dials and is_visible_in_tree():
		var peer := FlankQuicPeer.new()
		if peer.create_client(str(answer.join_code), str(answer.ticket)) == OK:
			match_found.emit(peer, str(answer.mode), str(answer.level))


func _show_party(party: Dictionary) -> void:
	_is_in_party = party.get("code") is String
	(%Party as Button).text = "Leave the party" if _is_in_party else "Start a party"
	var members := ", ".join(party.get("members", []))
	(%Members as Label).text = tr("Party %s: %s") % [party.code, members] if _is_in_party else ""


func _on_mode_selected(index: int) -> void:
	var mode := str(_modes[index].name)
	_region.clear()
	for region: Variant in _modes[index].regions:
		_region.add_item(str(region))
	var board := await _ask(GET, "/v1/leaderboards/" + mode.uri_encode())
	var own: Dictionary = (await _ask(GET, "/v1/players/me")).get("ratings", {}).get(mode, {})
	(%Rating as Label).text = tr("Your rating: %d") % own.rating if own else "No rating yet"
	var list: ItemList = %Board
	list.clear()
	for row: Dictionary in board.get("players", []):
		list.add_item("%d.   %d   %s" % [list.item_count + 1, row.rating, row.name])


func _on_find_pressed() -> void:
	if _is_waiting:
		cancel()
		return
	# One who has dropped out of a match goes back into it.
	var answer := await _ask(GET, "/v1/queue")
	if answer.get("state") == "idle":
		var wish := {"mode": _modes[_mode.selected].name, "region": _region.text}
		answer = await _ask(HTTPClient.METHOD_POST, "/v1/queue", wish)
	_take(answer, true)


func _on_new_account_pressed() -> void:
	if await matchmaker.create_account():
		refresh()
	else:
		noted.emit(sentence(matchmaker.last_error))


func _on_party_pressed() -> void:
	if _is_in_party:
		_show_party(await _ask(HTTPClient.METHOD_DELETE, "/v1/party"))
	else:
		_show_party(await _ask(HTTPClient.METHOD_POST, "/v1/parties"))


func _on_join_party_pressed() -> void:
	var code := (%Code as LineEdit).text.strip_edges().uri_encode()
	var party := await _ask(HTTPClient.METHOD_POST, "/v1/parties/%s/members" % code)
	if party:
		_show_party(party)


# A member of a party is queued by its leader, and so has to look too.
func _on_poll_timeout() -> void:
	if is_visible_in_tree() and (_is_waiting or _is_matched or _is_in_party) and not _is_polling:
		_is_polling = true
		_take(await _ask(GET, "/v1/queue"))
		if _is_in_party and not _is_waiting:
			_show_party(await _ask(GET, "/v1/party"))
		_is_polling = false


func _on_visibility_changed() -> void:
	if _is_waiting and not is_visible_in_tree():
		cancel()
