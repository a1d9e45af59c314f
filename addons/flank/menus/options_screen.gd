extends Control
## The one screen of options. Each control under Settings is named for its option.
##
## Changes count at once, and are saved when it is hidden.

signal closed

const Bindings := preload("bindings.gd")
const Options := preload("options.gd")

const LISTEN_SECONDS := 5.0

## What can be rebound, without the `flank_` before each.
@export var actions := PackedStringArray()

## The action that waits for a key or a button, and whether that is a gamepad's.
var _listening := &""
var _on_gamepad := false
var _patience := 0.0
var _was_shown := false


func _ready() -> void:
	Options.load_once()
	for key in Options.LIMITS:
		var control := _control_of(key)
		var changed := &"value_changed" if control is Range else &"toggled"
		control.connect(&"item_selected" if control is OptionButton else changed, _on_set.bind(key))
	for action in actions:
		var row: Control = %Row.duplicate()
		row.name = "flank_" + action
		(row.get_child(0) as Label).text = action.capitalize()
		(row.get_child(1) as Button).pressed.connect(_listen.bind(row.name, false))
		(row.get_child(2) as Button).pressed.connect(_listen.bind(row.name, true))
		row.show()
		%Keys.add_child(row)
	visibility_changed.connect(_on_visibility_changed)
	_redraw()


func _process(delta: float) -> void:
	_patience -= delta
	if _listening and _patience <= 0.0:
		_listening = &""
		_redraw()


func _input(event: InputEvent) -> void:
	if not _listening or event is InputEventMouseMotion or event is InputEventAction:
		return
	get_viewport().set_input_as_handled()
	var axis := event as InputEventJoypadMotion
	if absf(axis.axis_value) < 0.6 if axis != null else not event.is_pressed() or event.is_echo():
		return
	var is_escape := event is InputEventKey and event.is_action(&"ui_cancel")
	if Bindings.is_of_gamepad(event) == _on_gamepad and not is_escape:
		Bindings.rebind(_listening, event)
	_listening = &""
	_redraw()


func _control_of(key: String) -> Control:
	return %Settings.get_node(key.to_pascal_case())


func _redraw() -> void:
	(%Notice as Label).text = Options.notice
	for key in Options.LIMITS:
		var control := _control_of(key)
		var setter := &"set_value_no_signal" if control is Range else &"set_pressed_no_signal"
		control.call(&"select" if control is OptionButton else setter, Options.read(key))
		_show_number(key)
	for row: Node in %Keys.get_children().slice(1):
		for on_gamepad: bool in [false, true]:
			var waits := row.name == _listening and on_gamepad == _on_gamepad
			var button: Button = row.get_child(1 + int(on_gamepad))
			button.text = "Press..." if waits else Bindings.describe(row.name, on_gamepad)


func _show_number(key: String) -> void:
	var slider := _control_of(key) as Range
	if slider != null:
		var label: Label = %Settings.get_child(slider.get_index() + 1)
		label.text = String.num(slider.value, 2).trim_suffix(".0")


func _listen(action: StringName, on_gamepad: bool) -> void:
	_listening = action
	_on_gamepad = on_gamepad
	_patience = LISTEN_SECONDS
	_redraw()


func _on_set(value: Variant, key: String) -> void:
	Options.write(key, value)
	_show_number(key)


func _on_visibility_changed() -> void:
	_listening = &""
	if is_visible_in_tree():
		_redraw()
	elif _was_shown:
		Options.save()
	_was_shown = is_visible_in_tree()


func _on_defaults_pressed() -> void:
	Options.restore_defaults()
	_redraw()


func _on_back_pressed() -> void:
	closed.emit()
