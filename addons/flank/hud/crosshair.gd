extends Control
## A crosshair whose gap is the weapon's true spread, with a progress ring.

const SHADOW := Color(0.0, 0.0, 0.0, 0.7)

## With an actor, it follows the weapon in that one's hand by itself.
@export var actor: FlankActor
@export var color := Color.WHITE
@export_range(0, 32, 1, "suffix:px") var line_length := 8.0

## Half the angle of the cone that shots land in.
var spread_degrees := 0.0
## Of the lines and the dot.
var opacity := 1.0
## Drawn as a ring while above 0.
var progress := 0.0

var _drawn := Vector3.INF


func _process(_delta: float) -> void:
	if actor != null:
		var weapon := actor.weapon
		visible = weapon != null and actor.is_alive()
		spread_degrees = weapon.spread_degrees if weapon != null else 0.0
		progress = weapon.reload_progress if weapon != null else 0.0
	var look := Vector3(snappedf(spread_pixels(), 0.25), opacity, progress)
	if look != _drawn:
		_drawn = look
		queue_redraw()


func _draw() -> void:
	draw_set_transform(size / 2.0)
	var gap := maxf(spread_pixels(), 3.0)
	for way: Vector2 in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
		stroke(self, way * gap, way * (gap + line_length), color, opacity)
	stroke(self, Vector2.LEFT, Vector2.RIGHT, color, opacity)
	if progress > 0.0:
		draw_arc(Vector2.ZERO, 30.0, 0.0, TAU, 40, Color(SHADOW, 0.25), 4.0, true)
		draw_arc(Vector2.ZERO, 30.0, -PI / 2.0, progress * TAU - PI / 2.0, 40, color, 2.0, true)


## The radius of the spread cone on screen.
func spread_pixels() -> float:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return 0.0
	return tan(deg_to_rad(spread_degrees)) / tan(deg_to_rad(camera.fov) / 2.0) * size.y / 2.0


static func stroke(on: Control, from: Vector2, to: Vector2, tint: Color, alpha: float) -> void:
	var cap := from.direction_to(to)
	on.draw_line(from - cap, to + cap, Color(SHADOW, SHADOW.a * alpha), 4.0)
	on.draw_line(from, to, Color(tint, alpha), 2.0)
