@tool
extends "editor_case.gd"

const KEYS: PackedVector3Array = [Vector3(0, 0, 0), Vector3(0.1, 2, 4), Vector3(0.2, 3, 8)]

var curve: FlankRecoilCurve
var plot: Control


func test_positive_yaw_is_drawn_left_and_positive_pitch_up():
	await _inspect(KEYS)
	var kick: Vector2 = plot.key_position(1) - plot.key_position(0)
	near(kick.normalized(), Vector2(-2, -4).normalized(), 0.001)
	check(Rect2(Vector2.ZERO, plot.size).has_point(plot.key_position(2)))


func test_a_drag_moves_one_key_and_is_one_step_of_history():
	await _inspect(KEYS)
	var halfway: Vector2 = plot.key_position(0).lerp(plot.key_position(1), 0.5)
	_button(MOUSE_BUTTON_LEFT, true, plot.key_position(2))
	_move(plot.key_position(1))
	_move(halfway)
	_button(MOUSE_BUTTON_LEFT, false, halfway)
	equal(curve.keys.slice(0, 2), KEYS.slice(0, 2))
	near(curve.keys[2], Vector3(0.2, 1, 2), 0.011)

	history_of(curve).undo()
	equal(curve.keys, KEYS)


func test_a_right_click_cancels_a_drag():
	await _inspect(KEYS)
	_button(MOUSE_BUTTON_LEFT, true, plot.key_position(1))
	_move(Vector2(1e6, -1e6))
	check(curve.keys != KEYS)
	_button(MOUSE_BUTTON_RIGHT, true, Vector2.ZERO)
	equal(curve.keys, KEYS)


func test_a_double_click_adds_a_key_on_the_line_or_after_the_last():
	await _inspect(KEYS)
	_button(MOUSE_BUTTON_LEFT, true, plot.key_position(0).lerp(plot.key_position(1), 0.5), true)
	near(curve.keys[1], Vector3(0.05, 1, 2), 0.011)
	_button(MOUSE_BUTTON_LEFT, true, plot.key_position(0) + Vector2(40, 0), true)
	near(curve.keys[4].x, 0.3, 0.001)


func test_a_right_click_removes_a_key_and_can_be_undone():
	await _inspect(KEYS)
	_button(MOUSE_BUTTON_RIGHT, true, plot.key_position(1))
	equal(curve.keys, [KEYS[0], KEYS[2]])
	history_of(curve).undo()
	equal(curve.keys, KEYS)


func test_an_empty_curve_takes_its_first_key_at_time_zero():
	await _inspect([])
	_button(MOUSE_BUTTON_LEFT, true, plot.size / 2.0, true)
	equal(curve.keys.size(), 1)
	equal(curve.keys[0].x, 0.0)


func _inspect(keys: PackedVector3Array) -> void:
	curve = FlankRecoilCurve.new()
	curve.keys = keys
	EditorInterface.inspect_object(curve)
	await settle()
	plot = controls(EditorInterface.get_inspector(), "recoil_plot.gd")[0]


func _button(index: MouseButton, pressed: bool, at: Vector2, double := false) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = pressed
	event.position = at
	event.double_click = double
	plot._gui_input(event)


func _move(to: Vector2) -> void:
	var event := InputEventMouseMotion.new()
	event.position = to
	plot._gui_input(event)
