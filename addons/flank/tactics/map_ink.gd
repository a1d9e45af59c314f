extends Control
## Base of the layers that draw over the map, in the level's own space.

const Pointer := preload("pointer.gd")
const SHADOW := Color(0.0, 0.0, 0.0, 0.55)

@export var pointer: Pointer


func _process(_delta: float) -> void:
	queue_redraw()


func stroke(points: PackedVector3Array, color: Color, width := 2.5) -> void:
	var line := PackedVector2Array(Array(points).map(pointer.project))
	if line.size() > 1 and Vector2.INF not in line:
		draw_polyline(line, Color(SHADOW, SHADOW.a * color.a), width + 2.0, true)
		draw_polyline(line, color, width, true)


func dashes(from: Vector3, to: Vector3, color: Color) -> void:
	if pointer.project(from).is_finite() and pointer.project(to).is_finite():
		draw_dashed_line(pointer.project(from), pointer.project(to), color, 2.0, 7.0, true, true)


func ring(middle: Vector3, radius: float, color: Color, width := 2.0) -> void:
	var points := PackedVector3Array()
	for i in 41:
		points.append(middle + Vector3.RIGHT.rotated(Vector3.UP, TAU * i / 40.0) * radius)
	stroke(points, color, width)


## A tag whose middle is some lines above a point.
func tag(point: Vector3, text: String, color: Color, lines_up := 0.0) -> void:
	tag_at(pointer.project(point) + Vector2.UP * 21.0 * lines_up, text, color)


func tag_at(middle: Vector2, text: String, color: Color) -> void:
	if not middle.is_finite():
		return
	var font := get_theme_default_font()
	var half := Vector2(font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, 13).x / 2.0, 4.5)
	draw_rect(Rect2(middle - half, half * 2.0).grow(5.0), Color(0.04, 0.05, 0.07, 0.85))
	draw_string(
		font, middle + half * Vector2(-1, 1), text, HORIZONTAL_ALIGNMENT_LEFT, -1, 13, color
	)
