@tool
extends EditorProperty
## A menu of the known names that a property could hold. The usual editor above it takes any text.

## What a cost starts at.
const COST := 10.0

var button := MenuButton.new()

var _names: Object


## `names` is the extension's editor plugin.
func _init(names: Object) -> void:
	_names = names
	button.text = "Pick…"
	button.flat = false
	button.tooltip_text = "The built-in names, and those of this project's resources and this scene."
	button.about_to_popup.connect(_fill)
	button.get_popup().index_pressed.connect(_on_index_pressed)
	add_child(button)
	add_focusable(button)


func _set_read_only(is_read_only: bool) -> void:
	button.disabled = is_read_only


func _value() -> Variant:
	return get_edited_object().get(get_edited_property())


func _fill() -> void:
	var menu := button.get_popup()
	var value: Variant = _value()
	menu.clear()
	for choice: String in _names.call(&"get_choices", get_edited_object(), get_edited_property()):
		menu.add_check_item(choice)
		menu.set_item_checked(-1, value == choice if value is StringName else choice in value)
	if menu.item_count == 0:
		menu.add_item("Nothing declares one yet")
		menu.set_item_disabled(0, true)


## Picking a name that a list has already takes it out.
func _on_index_pressed(index: int) -> void:
	var choice := button.get_popup().get_item_text(index)
	var value: Variant = _value()
	if value is StringName:
		value = StringName(choice)
	else:
		value = value.duplicate()
		if choice in value:
			value.erase(choice)
		elif value is Dictionary:
			value[StringName(choice)] = _first_value(choice)
		else:
			value.append(choice)
	emit_changed(get_edited_property(), value)


## A slot that is shared must have one type, so it starts as it does elsewhere.
func _first_value(choice: String) -> Variant:
	if get_edited_property() == &"costs":
		return COST
	return _names.call(&"get_slot_value", choice)
