extends Control
## Marks the places of the active objectives. One that is off the screen is marked at the edge.

const COLOR := Color(1.0, 0.8, 0.25)
const OPTIONAL_COLOR := Color(0.75, 0.85, 1.0, 0.8)
const OUTLINE := Color(0.03, 0.04, 0.06, 0.85)
const MARGIN := 48.0
const DIAMOND: PackedVector2Array = [Vector2(0, -9), Vector2(7, 0), Vector2(0, 9), Vector2(-7, 0)]
const MOST_PLACES := 8

var objectives: Array[FlankObjective] = []


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var camera := get_viewport().get_camera_3d()
	for objective: FlankObjective in objectives.filter(is_instance_valid):
		if camera != null and objective.status == FlankObjective.STATUS_ACTIVE:
			for place in objective.get_places().slice(0, MOST_PLACES):
				_mark(camera, place, OPTIONAL_COLOR if objective.is_optional else COLOR)


## Where on the screen a place is marked.
func spot_of(camera: Camera3D, place: Vector3) -> Vector2:
	var local := camera.global_transform.affine_inverse() * place
	var half := size / 2.0 - Vector2.ONE * MARGIN
	var offset := Vector2(signf(local.x + 0.001), 0.0) * size.x
	if local.z < -camera.near:
		offset = camera.unproject_position(place) - size / 2.0
	return size / 2.0 + offset / maxf(1.0, maxf(absf(offset.x) / half.x, absf(offset.y) / half.y))


func _mark(camera: Camera3D, place: Vector3, color: Color) -> void:
	draw_set_transform(spot_of(camera, place + Vector3.UP * 0.4))
	draw_colored_polygon(Transform2D.IDENTITY.scaled(Vector2.ONE * 1.3) * DIAMOND, OUTLINE)
	draw_colored_polygon(DIAMOND, color)
	var text := tr("%d m") % roundi(camera.global_position.distance_to(place))
	var font := get_theme_default_font()
	var corner := Vector2(-40.0, 28.0)
	draw_string_outline(font, corner, text, HORIZONTAL_ALIGNMENT_CENTER, 80.0, 14, 5, OUTLINE)
	draw_string(font, corner, text, HORIZONTAL_ALIGNMENT_CENTER, 80.0, 14, color)
