extends RefCounted
## What the panels of the RTS are made of.


static func clear(parent: Node) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


static func label(parent: Node, text: String, font_size := 16) -> Label:
	var made := Label.new()
	made.text = text
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	made.theme_type_variation = &"Overlay"
	made.add_theme_font_size_override(&"font_size", font_size)
	parent.add_child(made)
	return made


## A square button with its icon above its text.
static func tile(parent: Node, text: String, side := Vector2(88, 62)) -> Button:
	var button := Button.new()
	button.text = text
	button.custom_minimum_size = side
	button.focus_mode = Control.FOCUS_NONE
	button.clip_text = true
	button.expand_icon = true
	button.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	button.vertical_icon_alignment = VERTICAL_ALIGNMENT_TOP
	button.add_theme_font_size_override(&"font_size", 11)
	parent.add_child(button)
	for state: StringName in [&"normal", &"hover", &"pressed"]:
		var style: StyleBox = button.get_theme_stylebox(state).duplicate()
		style.set_content_margin_all(2.0)
		button.add_theme_stylebox_override(state, style)
	return button


static func title(product: StringName, lockstep: FlankLockstep) -> String:
	return lockstep.get_product(product).title


static func player_name(player: int, lockstep: FlankLockstep) -> String:
	var side := lockstep.get_side(player)
	if side == null:
		return "A spectator"
	return (
		side.player_name if side.player_name else "%s %d" % [side.faction.capitalize(), player + 1]
	)


static func clock(seconds: float) -> String:
	return "%d:%02d" % [seconds / 60.0, int(seconds) % 60]
