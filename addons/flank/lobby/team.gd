extends VBoxContainer
## One team's members, under a button that joins it.

const READY := Color(0.55, 0.9, 0.55)

@onready var header: Button = %Header
@onready var list: ItemList = %List


func redraw(members: Array, selected: int, keys: Array[String]) -> void:
	list.clear()
	for member: FlankLobbyMember in members:
		var notes := PackedStringArray(["you"] if member.is_local else [])
		for key in keys:
			notes.append(member.data.get(key, "?").left(20).strip_escapes().capitalize())
		if member.peer_id != 0:
			notes.append("playing")
		else:
			notes.append(
				"owner" if member.is_owner else "ready" if member.is_ready else "not ready"
			)
		var row := list.add_item("%s   (%s)" % [member.player_name, ", ".join(notes)])
		list.set_item_metadata(row, member.id)
		if member.is_ready:
			list.set_item_custom_fg_color(row, READY)
		if member.id == selected:
			list.select(row)
