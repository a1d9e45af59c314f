@tool
extends Control
## The pattern of a [FlankRecoilCurve] as the shooter sees it, with keys that can be dragged.

const HINT := "Double-click adds, right-click removes"
## In pixels, before the editor's scale.
const GRAB_RADIUS := 8.0
const MARGIN := 26.0
## The time from the last key to one added after it, when there is no earlier gap to repeat.
const FIRST_GAP := 0.1
const LIMIT_DEGREES := 90.0
const NO_KEY := -1

var curve: FlankRecoilCurve

var _scale := EditorInterface.get_editor_scale()
## The standing pattern, which the keys lie on, is last so that it is drawn on top.
var _variants: Array[Pattern] = [
	Pattern.new("Moving", FlankMotor.STANCE_STANDING, true, Color("e8785a")),
	Pattern.new("Prone", FlankMotor.STANCE_PRONE, false, Color("a584e0")),
	Pattern.new("Crouched", FlankMotor.STANCE_CROUCHED, false, Color("4fb886")),
	Pattern.new("Standing", FlankMotor.STANCE_STANDING, false, Color("5aa9f0")),
]
## From (yaw, pitch) in degrees to pixels. It holds still during a drag.
var _view := Transform2D.IDENTITY
var _hovered := NO_KEY
var _dragged := NO_KEY
var _keys_before_drag := PackedVector3Array()
var _grab_offset := Vector2.ZERO


class Pattern:
	var title: String
	var stance: int
	var moving: bool
	var color: Color

	func _init(its_title: String, its_stance: int, is_moving: bool, its_color: Color) -> void:
		title = its_title
		stance = its_stance
		moving = is_moving
		color = its_color


func _ready() -> void:
	custom_minimum_size.y = 280.0 * _scale
	clip_contents = true
	focus_mode = FOCUS_CLICK
	tooltip_text = "Drag a key to move it. Double-click to add one, and right-click to remove one."
	curve.changed.connect(_fit)
	resized.connect(_fit)
	mouse_exited.connect(_hover.bind(NO_KEY))
	_fit()


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_on_motion(event.position)
	elif event is InputEventMouseButton:
		_on_button(event)
	elif event.is_action_pressed(&"ui_cancel") and _dragged != NO_KEY:
		_cancel_drag()
		accept_event()


func _draw() -> void:
	var ink := get_theme_color(&"font_color", &"Editor")
	draw_rect(Rect2(Vector2.ZERO, size), get_theme_color(&"dark_color_2", &"Editor"))
	_draw_grid(ink)
	var legend := Vector2(6.0, 16.0) * _scale
	for pattern in _variants:
		var points := _view * _offsets(pattern)
		var is_main: bool = pattern == _variants.back()
		if points.size() > 1:
			draw_polyline(points, pattern.color, (1.5 if is_main else 0.5) * _scale, true)
		for point in points:
			draw_circle(point, (3.5 if is_main else 1.5) * _scale, pattern.color, true, -1.0, true)
		legend.x += _write(pattern.title, legend, pattern.color) + 8.0 * _scale

	var keys := curve.keys
	var caption := HINT
	if _hovered != NO_KEY and _hovered < keys.size():
		var key := keys[_hovered]
		draw_circle(key_position(_hovered), 6.0 * _scale, ink, false, _scale, true)
		caption = "%.3f s: yaw %.2f°, pitch %.2f°" % [key.x, key.y, key.z]
	_write(caption, Vector2(6.0 * _scale, size.y - 6.0 * _scale), Color(ink, 0.7))


## Where a key is drawn, in this control's pixels.
func key_position(index: int) -> Vector2:
	var key := curve.keys[index]
	return _view * Vector2(key.y, key.z)


func _on_motion(at: Vector2) -> void:
	if _dragged == NO_KEY:
		_hover(_key_at(at))
		return
	var keys := _keys_before_drag.duplicate()
	keys[_dragged] = _key_for(keys[_dragged].x, at + _grab_offset)
	curve.keys = keys


func _on_button(event: InputEventMouseButton) -> void:
	var key := _key_at(event.position)
	if event.button_index == MOUSE_BUTTON_RIGHT and event.pressed:
		if _dragged != NO_KEY:
			_cancel_drag()
		elif key != NO_KEY:
			_remove_key(key)
	elif event.button_index != MOUSE_BUTTON_LEFT:
		return
	elif not event.pressed:
		_end_drag()
	elif key != NO_KEY:
		_dragged = key
		_keys_before_drag = curve.keys.duplicate()
		_grab_offset = key_position(key) - event.position
		_hover(key)
	elif event.double_click:
		_add_key(event.position)
	accept_event()


func _end_drag() -> void:
	if _dragged == NO_KEY:
		return
	_dragged = NO_KEY
	if curve.keys != _keys_before_drag:
		_commit("Move Recoil Key", _keys_before_drag, curve.keys)


func _cancel_drag() -> void:
	_dragged = NO_KEY
	curve.keys = _keys_before_drag


## On the line between two keys, the new key comes between them. Elsewhere it comes last.
func _add_key(at: Vector2) -> void:
	var keys := curve.keys.duplicate()
	var index := keys.size()
	var time := 0.0
	if index > 0:
		time = keys[-1].x + (keys[-1].x - keys[-2].x if index > 1 else FIRST_GAP)
	for next in range(1, keys.size()):
		var from := key_position(next - 1)
		var to := key_position(next)
		var nearest := Geometry2D.get_closest_point_to_segment(at, from, to)
		if nearest.distance_to(at) <= GRAB_RADIUS * _scale:
			var share := from.distance_to(nearest) / from.distance_to(to)
			index = next
			time = lerpf(keys[next - 1].x, keys[next].x, share)
			break
	keys.insert(index, _key_for(time, at))
	_commit("Add Recoil Key", curve.keys, keys)


func _remove_key(index: int) -> void:
	var keys := curve.keys.duplicate()
	keys.remove_at(index)
	_hover(NO_KEY)
	_commit("Remove Recoil Key", curve.keys, keys)


func _commit(action: String, before: PackedVector3Array, after: PackedVector3Array) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action)
	history.add_do_property(curve, &"keys", after.duplicate())
	history.add_undo_property(curve, &"keys", before.duplicate())
	history.commit_action()
	_fit()


func _hover(index: int) -> void:
	_hovered = index
	mouse_default_cursor_shape = CURSOR_ARROW if index == NO_KEY else CURSOR_MOVE
	queue_redraw()


func _key_at(at: Vector2) -> int:
	var nearest := NO_KEY
	var reach := GRAB_RADIUS * _scale
	for index in curve.keys.size():
		var distance := key_position(index).distance_to(at)
		if distance <= reach:
			nearest = index
			reach = distance
	return nearest


func _key_for(time: float, at: Vector2) -> Vector3:
	var offset := (_view.affine_inverse() * at).snappedf(0.01).clampf(-LIMIT_DEGREES, LIMIT_DEGREES)
	return Vector3(time, offset.x, offset.y)


func _offsets(pattern: Pattern) -> PackedVector2Array:
	var offsets := PackedVector2Array()
	for key in curve.keys:
		offsets.append(curve.sample(key.x, pattern.stance, pattern.moving))
	return offsets


## Frames every variant, with a degree as wide as it is high.
func _fit() -> void:
	queue_redraw()
	if _dragged != NO_KEY:
		return
	var bounds := Rect2(-1, 0, 2, 2)
	for pattern in _variants:
		for offset in _offsets(pattern):
			bounds = bounds.expand(offset)
	var room := (size - Vector2.ONE * 2.0 * MARGIN * _scale).maxf(1.0) / bounds.size
	# Positive yaw is to the left, and positive pitch is up.
	var zoom := -minf(room.x, room.y)
	_view = Transform2D(0.0, Vector2(zoom, zoom), 0.0, size / 2.0 - bounds.get_center() * zoom)


func _draw_grid(ink: Color) -> void:
	var inner := Rect2(Vector2.ZERO, size).grow_individual(0, -22.0 * _scale, 0, -22.0 * _scale)
	var seen := _view.affine_inverse() * inner.abs()
	var step := 1
	for candidate: int in [2, 5, 10, 20, 50]:
		if step * _view.x.length() < 28.0 * _scale:
			step = candidate
	seen = seen.intersection(Rect2().grow(4.0 * LIMIT_DEGREES))
	for line in range(ceili(seen.position.x / step), floori(seen.end.x / step) + 1):
		var x := (_view * Vector2(line * step, 0)).x
		var color := Color(ink, 0.3 if line == 0 else 0.08)
		draw_line(Vector2(x, inner.position.y), Vector2(x, inner.end.y), color)
	for line in range(ceili(seen.position.y / step), floori(seen.end.y / step) + 1):
		var y := (_view * Vector2(0, line * step)).y
		draw_line(Vector2(0, y), Vector2(size.x, y), Color(ink, 0.3 if line == 0 else 0.08))
		if y > inner.position.y + 12.0 * _scale:
			_write("%d°" % (line * step), Vector2(6.0 * _scale, y - 2.0), Color(ink, 0.5))


## Returns the width of the text.
func _write(text: String, at: Vector2, color: Color) -> float:
	var font := get_theme_default_font()
	var font_size := roundi(11.0 * _scale)
	draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
