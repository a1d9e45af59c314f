extends "page.gd"
## A lobby from the inside, and the wait for a quick match.

const Chat := preload("chat.gd")
const Team := preload("team.gd")
const TEAM := preload("team.tscn")

var _teams: Array[Team] = []
var _keys: Array[String] = []
## The member that the owner's buttons act on.
var _selected := 0
var _waited := 0.0

@onready var _wait: Label = %Wait
@onready var _friends: PopupMenu = (%Invite as MenuButton).get_popup()


func _process(delta: float) -> void:
	_waited = _waited + delta if _wait.is_visible_in_tree() else 0.0
	if lobby != null and lobby.state == FlankLobby.STATE_SEARCHING:
		_wait.text = "Looking for players   %d:%02d" % [_waited / 60.0, int(_waited) % 60]


func attach(to: FlankLobby) -> void:
	lobby = to
	(%Chat as Chat).attach(lobby)
	(%Chat as Chat).noted.connect(noted.emit)
	_friends.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_friends.index_pressed.connect(_invite)


## Shows a menu for each key of the member's data. Without a value yet, it gets the first.
func offer(choices: Dictionary[String, PackedStringArray]) -> void:
	for old in %Choices.get_children():
		old.free()
	_keys = choices.keys().filter(func(key: String) -> bool: return not choices[key].is_empty())
	for key in _keys:
		var menu := OptionButton.new()
		var pick := func(index: int) -> void: lobby.set_member_data(key, choices[key][index])
		for value in choices[key]:
			menu.add_item("%s: %s" % [key.capitalize(), value.capitalize()])
		menu.selected = maxi(choices[key].find(lobby.member_data.get(key, "")), 0)
		menu.item_selected.connect(pick)
		pick.call(menu.selected)
		%Choices.add_child(menu)


func focus() -> void:
	for button: Button in [%Start, %Ready, %Leave]:
		if button.visible:
			button.grab_focus()
			return


func redraw() -> void:
	var current := lobby.current
	var members := lobby.members
	var me := lobby.local_member
	var is_in := lobby.state == FlankLobby.STATE_IN_LOBBY and me != null
	var is_owner := is_in and me.is_owner
	var was_waiting := _wait.visible
	(%Title as Label).text = (
		""
		if current == null
		else "%s   %d / %d" % [current.title, members.size(), current.max_players]
	)
	(%Code as Label).text = "Join code   " + current.join_code if is_in else ""
	_wait.text = "Starting" if lobby.state == FlankLobby.STATE_STARTING else "Joining"
	_wait.visible = not is_in
	(%Leave as Button).text = "Leave" if is_in else "Cancel"
	(%Copy as Button).visible = is_in
	(%Invite as Button).visible = is_in and lobby.service == FlankLobby.SERVICE_STEAM
	(%Start as Button).visible = is_owner
	(%Party as Button).visible = is_owner and members.size() > 1
	(%Ready as Button).visible = is_in and not is_owner
	if is_in and current.is_playing:
		(%Ready as Button).text = "Join the match"
	else:
		(%Ready as Button).text = "Not ready after all" if lobby.is_ready else "Ready"
	var can_judge := members.any(
		func(member: FlankLobbyMember) -> bool:
			return member.id == _selected and not member.is_local
	)
	for button: Button in [%Kick, %HandOver]:
		button.visible = is_owner
		button.disabled = not can_judge
	_redraw_teams(members, is_in)
	if was_waiting and is_in and is_visible_in_tree():
		focus()


func _redraw_teams(members: Array[FlankLobbyMember], can_choose: bool) -> void:
	var count := maxi(lobby.current_team_count, 1)
	(%Teams as GridContainer).columns = mini(count, 2)
	while _teams.size() < count:
		var team: Team = TEAM.instantiate()
		%Teams.add_child(team)
		team.header.pressed.connect(_choose_team.bind(_teams.size()))
		team.list.item_selected.connect(_select.bind(team.list))
		_teams.append(team)
	for index in _teams.size():
		var own := members.filter(
			func(member: FlankLobbyMember) -> bool: return member.team == index
		)
		var is_mine := own.any(func(member: FlankLobbyMember) -> bool: return member.is_local)
		var team := _teams[index]
		team.visible = index < count
		team.header.visible = count > 1
		team.header.text = (
			("Join team %d" if can_choose and not is_mine else "Team %d") % (index + 1)
		)
		team.redraw(own, _selected, _keys)


func _choose_team(team: int) -> void:
	tell(lobby.choose_team(team))


func _select(row: int, list: ItemList) -> void:
	_selected = list.get_item_metadata(row)
	redraw()


func _list_friends() -> void:
	_friends.clear()
	_friends.add_item("Choose in Steam's overlay")
	_friends.set_item_metadata(0, 0)
	for friend in FlankSteam.get_friends():
		if friend.is_online and friend.join_code != lobby.current.join_code:
			_friends.add_item(friend.player_name)
			_friends.set_item_metadata(-1, friend.id)


func _invite(index: int) -> void:
	var refusal := lobby.invite(_friends.get_item_metadata(index))
	tell(refusal)
	if refusal.is_empty() and index > 0:
		noted.emit("%s is invited." % _friends.get_item_text(index))


func _on_copy_pressed() -> void:
	DisplayServer.clipboard_set(lobby.current.join_code)
	noted.emit("The join code is on the clipboard.")


func _on_ready_pressed() -> void:
	lobby.is_ready = not lobby.is_ready


func _on_start_pressed() -> void:
	tell(lobby.start_match())


func _on_party_pressed() -> void:
	tell(lobby.quick_match())


func _on_kick_pressed() -> void:
	tell(lobby.kick(_selected))


func _on_hand_over_pressed() -> void:
	tell(lobby.hand_over(_selected))


func _on_leave_pressed() -> void:
	lobby.leave()
