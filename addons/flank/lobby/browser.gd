extends "page.gd"
## The ways into a lobby: the list, quick match, hosting and a code.

## The service that was last drawn.
var service: int = FlankLobby.SERVICE_NONE

var _is_searching := false

@onready var _list: ItemList = %List


func attach(to: FlankLobby) -> void:
	lobby = to
	(%Visibility as OptionButton).selected = lobby.visibility
	lobby.search_finished.connect(_on_answered)
	lobby.failed.connect(_on_answered)
	visibility_changed.connect(refresh)


func focus() -> void:
	(%Quick as Button).grab_focus()


func refresh() -> void:
	if lobby != null and is_visible_in_tree() and not _is_searching:
		_is_searching = lobby.state == FlankLobby.STATE_IDLE and lobby.search().is_empty()


func redraw() -> void:
	# Quick match and another service each drop a search that is under way.
	if service != lobby.service or lobby.state != FlankLobby.STATE_IDLE:
		_is_searching = false
	service = lobby.service
	var chosen := _selected_code()
	var filter := (%Filter as LineEdit).text.strip_edges()
	_list.clear()
	for listing in lobby.listings:
		if filter.is_empty() or listing.title.containsn(filter):
			var row := _list.add_item(_describe(listing))
			_list.set_item_metadata(row, listing.join_code)
			if not listing.is_compatible:
				_list.set_item_custom_fg_color(row, Color.GRAY)
			if row == 0 or listing.join_code == chosen:
				_list.select(row)
	var is_closed := service == FlankLobby.SERVICE_NONE
	(%Count as Label).text = (
		"Choose where to play" if is_closed else "Lobbies: %d" % _list.item_count
	)
	for button: Button in [%Refresh, %Quick, %Host, %JoinCode]:
		button.disabled = is_closed
	_enable_join()


func _describe(listing: FlankLobbyListing) -> String:
	var note := "in a match" if listing.is_playing else "skill %d" % listing.skill
	note = note if listing.is_compatible else "another version"
	return (
		"%d / %d     %s     (%s)" % [listing.player_count, listing.max_players, listing.title, note]
	)


func _selected_code() -> String:
	return (
		_list.get_item_metadata(_list.get_selected_items()[0])
		if _list.is_anything_selected()
		else ""
	)


func _enable_join() -> void:
	(%Join as Button).disabled = not _list.is_anything_selected()


func _join_listing(row: int) -> void:
	tell(lobby.join(_list.get_item_metadata(row)))


func _on_answered(_event: FlankLobbyEvent) -> void:
	_is_searching = false
	redraw()


func _on_join_pressed() -> void:
	tell(lobby.join(_selected_code()))


func _on_quick_pressed() -> void:
	tell(lobby.quick_match())


func _on_host_pressed() -> void:
	lobby.visibility = (%Visibility as OptionButton).selected
	tell(lobby.host())


func _on_code_pressed() -> void:
	tell(lobby.join((%Code as LineEdit).text))
