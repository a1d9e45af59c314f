extends Control
## Lets a local player choose a loadout or an operator, or change one within the budget.

signal closed

const Needs := preload("../prefabs/match/needs.gd")
const Words := preload("../hud/match/words.gd")

const WEAPONS: Array[StringName] = [&"primary", &"secondary"]
const LISTS: Array[StringName] = [&"primary_attachments", &"gadgets", &"perks"]

@export var game: FlankMatch
## Which of the people at this machine it is for.
@export var seat := 0

## The loadouts that are open to the player, and the one that is on the bench.
var _offered: Array[FlankLoadout] = []
var _draft: FlankLoadout

@onready var _status: Label = %Status


func _ready() -> void:
	if not Needs.check(self, [&"game"]):
		return
	visibility_changed.connect(refresh)
	game.request_refused.connect(_on_request_refused)


func _unhandled_input(event: InputEvent) -> void:
	if is_visible_in_tree() and event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		closed.emit()


func refresh() -> void:
	var player := game.get_local_player(seat)
	if not is_visible_in_tree() or player == null:
		return
	var side := game.get_next_side(player.team)
	var is_open := func(loadout: FlankLoadout) -> bool:
		return loadout != null and loadout.is_open_to(side)
	var before := _offered.duplicate()
	_offered.assign(game.active_ruleset.loadouts.filter(is_open))
	(%Heading as Label).text = "OPERATOR" if game.active_ruleset.has_operators else "LOADOUT"
	(%Who as Label).text = player.player_name
	(%Bench as Control).visible = not game.active_ruleset.has_operators and not _offered.is_empty()
	_status.text = ""
	_clear(%List)
	for loadout in _offered:
		var button := _add(%List, Button.new(), loadout.loadout_name)
		button.pressed.connect(_take.bind(loadout))
		button.focus_entered.connect(_describe.bind(loadout))
		button.mouse_entered.connect(_describe.bind(loadout))
	if _offered and _offered != before:
		_draft = _offered[0].duplicate()
		_lay_out_bench()


static func _title(part: Resource) -> String:
	for property: StringName in [&"display_name", &"attachment_name", &"gadget_name", &"perk_name"]:
		if part != null and property in part:
			return part.get(property)
	return "None"


func _clear(list: Node) -> void:
	for child in list.get_children():
		list.remove_child(child)
		child.queue_free()


func _add(list: Node, button: Button, title: String) -> Button:
	button.text = title.capitalize()
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	list.add_child(button)
	return button


## Each part that the open loadouts have in these properties, once.
func _parts(properties: Array[StringName]) -> Array[Resource]:
	var parts: Array[Resource] = []
	for loadout in _offered:
		for property in properties:
			var held: Variant = loadout.get(property)
			for part: Resource in held if held is Array else [held]:
				if part != null and part not in parts:
					parts.append(part)
	return parts


func _lay_out_bench() -> void:
	var guns := _parts(WEAPONS)
	for property in WEAPONS:
		var menu: OptionButton = %Guns.get_node(property.to_pascal_case())
		menu.clear()
		for gun: Resource in guns + ([null] if property == &"secondary" else []):
			menu.add_item(_title(gun))
			menu.set_item_metadata(menu.item_count - 1, gun)
			if gun == _draft.get(property):
				menu.select(menu.item_count - 1)
	_draft.secondary_attachments = []
	for property in LISTS:
		var list := %Parts.get_node(property.to_pascal_case() + "/List")
		var sources: Array[StringName] = [property]
		if property == LISTS[0]:
			sources.append(&"secondary_attachments")
		_clear(list)
		for part in _parts(sources):
			var box := _add(list, CheckBox.new(), _title(part))
			box.button_pressed = part in _draft.get(property)
			box.toggled.connect(_on_part_toggled.bind(property, part))
	_show_cost()


func _show_cost() -> void:
	var rules := game.active_ruleset
	var cost := rules.get_cost(_draft)
	(%Own as Button).text = tr("Take this: %d of %d points") % [cost, rules.budget]
	(%Own as Button).disabled = cost > rules.budget


func _describe(loadout: FlankLoadout) -> void:
	var parts := [loadout.primary] + loadout.primary_attachments + [loadout.secondary]
	var titled := func(part: Resource) -> String: return tr(_title(part).capitalize())
	parts = (parts + loadout.gadgets + loadout.perks).filter(is_instance_valid)
	_status.text = ", ".join(parts.map(titled))


func _conclude(refusal: StringName) -> void:
	if refusal:
		_status.text = Words.of(refusal)
	else:
		closed.emit()


func _take(loadout: FlankLoadout) -> void:
	_conclude(game.choose_loadout(game.get_local_player(seat).id, loadout.loadout_name))


func _on_gun_selected(index: int, property: StringName) -> void:
	var menu: OptionButton = %Guns.get_node(property.to_pascal_case())
	_draft.set(property, menu.get_item_metadata(index))
	_show_cost()


func _on_part_toggled(is_on: bool, property: StringName, part: Resource) -> void:
	var parts: Array = _draft.get(property).duplicate()
	parts.erase(part)
	_draft.set(property, parts + ([part] if is_on else []))
	_show_cost()


func _on_own_pressed() -> void:
	_conclude(game.choose_own_loadout(game.get_local_player(seat).id, _draft))


func _on_request_refused(event: FlankMatchEvent) -> void:
	if event.player != null and event.player.peer_id == multiplayer.get_unique_id():
		_status.text = Words.of(event.what)


func _on_back_pressed() -> void:
	closed.emit()
