extends Node
## Ctrl and a digit stores the selection, and Shift and a digit adds it. The digit alone selects the
## group, and twice goes there.

const Camera := preload("camera.gd")

@export var view: FlankBattleView
@export var camera: Camera

var groups: Dictionary[int, PackedInt32Array] = {}


func _ready() -> void:
	view.find_lockstep().match_started.connect(func(_event: FlankBattleEvent) -> void: groups = {})


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key == null or not key.pressed or key.echo:
		return
	var digit := key.physical_keycode - KEY_0
	if digit < 0 or digit > 9:
		return
	var before := view.selection
	var group: PackedInt32Array = groups.get(digit, PackedInt32Array())
	if key.is_command_or_control_pressed() or key.shift_pressed:
		groups[digit] = group + before if key.shift_pressed else before
	elif not group.is_empty():
		view.selection = group
		if view.selection == before and not before.is_empty():
			camera.pivot = view.get_drawn_position(before[0])
