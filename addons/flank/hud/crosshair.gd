extends Control
## A crosshair whose gap is the weapon's true spread, with a hit marker and a progress ring.

const SHADOW := Color(0.0, 0.0, 0.0, 0.7)
const MARK_SECONDS := 0.28

@export var color := Color.WHITE
@export var head_color := Color.GOLD
@export var kill_color := Color(1.0, 0.25, 0.2)
@export_range(0, 32, 1, "suffix:px") var line_length := 8.0

## Half the angle of the cone that shots land in.
var spread_degrees := 0.0
## Of the lines and the dot. The hit marker always shows.
var opacity := 1.0
## Drawn as a ring while above 0.
var progress := 0.0

var _drawn := Vector4.INF
var _mark_left := 0.0
var _mark_color := Color.WHITE


func _process(delta: float) -> void:
	_mark_left = maxf(_mark_left - delta, 0.0)
	var look := Vector4(snappedf(spread_pixels(), 0.25), opacity, progress, _mark_left)
	if look != _drawn:
		_drawn = look
		queue_redraw()


func _draw() -> void:
	draw_set_transform(size / 2.0)
	var gap := maxf(spread_pixels(), 3.0)
	for way: Vector2 in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
		_stroke(way * gap, way * (gap + line_length), color, opacity)
	_stroke(Vector2.LEFT, Vector2.RIGHT, color, opacity)
	if progress > 0.0:
		draw_arc(Vector2.ZERO, 30.0, 0.0, TAU, 40, Color(SHADOW, 0.25), 4.0, true)
		draw_arc(Vector2.ZERO, 30.0, -PI / 2.0, progress * TAU - PI / 2.0, 40, color, 2.0, true)
	if _mark_left > 0.0:
		var fresh := _mark_left / MARK_SECONDS
		var inner := 8.0 + 5.0 * fresh * fresh
		for corner: int in 4:
			var way := Vector2.from_angle((corner + 0.5) * PI / 2.0)
			_stroke(way * inner, way * (inner + 9.0), _mark_color, minf(fresh * 2.0, 1.0))


## The radius of the spread cone on screen.
func spread_pixels() -> float:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return 0.0
	return tan(deg_to_rad(spread_degrees)) / tan(deg_to_rad(camera.fov) / 2.0) * size.y / 2.0


func mark_hit(head: bool, lethal: bool) -> void:
	# A shot's later pellets do not paint over its kill.
	if _mark_left == MARK_SECONDS and _mark_color == kill_color:
		return
	_mark_left = MARK_SECONDS
	_mark_color = kill_color if lethal else (head_color if head else color)


func _stroke(from: Vector2, to: Vector2, tint: Color, alpha: float) -> void:
	var cap := from.direction_to(to)
	draw_line(from - cap, to + cap, Color(SHADOW, SHADOW.a * alpha), 4.0)
	draw_line(from, to, Color(tint, alpha), 2.0)
