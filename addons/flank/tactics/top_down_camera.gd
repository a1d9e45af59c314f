extends Camera3D
## Looks down at a point of the ground. It keeps its speed in slow motion and in a pause.

const Bindings := preload("bindings.gd")

## What it looks at.
@export var pivot := Vector3.ZERO
@export_range(-180, 180, 1, "suffix:°") var yaw_degrees := 0.0
@export_range(20, 89, 1, "suffix:°") var tilt_degrees := 56.0
@export_range(2, 200, 0.5, "suffix:m") var distance := 30.0
## The least and the most distance.
@export var zoom_range := Vector2(10.0, 60.0)
## The x and z that the pivot stays within.
@export var bounds := Rect2(-500, -500, 1000, 1000)
## In distances a second.
@export_range(0.1, 5, 0.05) var pan_speed := 0.7
@export_range(10, 360, 1, "suffix:°/s") var orbit_speed := 110.0

var _shown_pivot := Vector3.ZERO
var _shown_distance := 0.0


func _ready() -> void:
	Bindings.install_pointing()
	_place(1.0)


func _process(delta: float) -> void:
	var seconds := delta / maxf(Engine.time_scale, 0.001)
	var pan := Input.get_vector(
		&"flank_pan_left", &"flank_pan_right", &"flank_pan_up", &"flank_pan_down"
	)
	_slide(pan * pan_speed * seconds)
	yaw_degrees += Input.get_axis(&"flank_orbit_left", &"flank_orbit_right") * orbit_speed * seconds
	distance *= exp(Input.get_axis(&"flank_closer", &"flank_further") * seconds)
	_place(1.0 - exp(-14.0 * seconds))


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	var motion := event as InputEventMouseMotion
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_WHEEL_UP:
		distance /= 1.12
	elif click != null and click.pressed and click.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		distance *= 1.12
	elif motion != null and motion.button_mask & MOUSE_BUTTON_MASK_MIDDLE:
		_slide(-motion.relative / get_viewport().get_visible_rect().size.y)


func _slide(by: Vector2) -> void:
	pivot += Vector3(by.x, 0.0, by.y).rotated(Vector3.UP, deg_to_rad(yaw_degrees)) * distance


func _place(share: float) -> void:
	pivot.x = clampf(pivot.x, bounds.position.x, bounds.end.x)
	pivot.z = clampf(pivot.z, bounds.position.y, bounds.end.y)
	distance = clampf(distance, zoom_range.x, zoom_range.y)
	_shown_pivot = _shown_pivot.lerp(pivot, share)
	_shown_distance = lerpf(_shown_distance, distance, share)
	var view := Basis.from_euler(Vector3(-deg_to_rad(tilt_degrees), deg_to_rad(yaw_degrees), 0.0))
	global_transform = Transform3D(view, _shown_pivot + view.z * _shown_distance)
