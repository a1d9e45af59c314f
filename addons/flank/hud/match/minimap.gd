extends "part.gd"
## The walls around the camera, with goals, allies, and the enemies who are revealed. Ahead is up.

const WALL := Color(0.62, 0.7, 0.78, 0.85)
const CELL := 0.5
## The walls are found over several frames.
const ROWS_PER_FRAME := 3

## How far it shows to each side.
@export_range(5, 200, 1, "suffix:m") var reach := 28.0
## The part of the level that it draws, as x and z.
@export var area := Rect2(-50, -50, 100, 100)
## A wall is what blocks sight at this height.
@export_range(-50, 50, 0.1, "suffix:m") var height := 0.8
@export var world: FlankWorld

var _plan: ImageTexture
var _image: Image
var _row := 0


func _process(_delta: float) -> void:
	if is_visible_in_tree() and game.phase > FlankMatch.PHASE_NONE:
		if _plan == null and world != null:
			_survey()
		queue_redraw()


func _draw() -> void:
	var camera := get_viewport().get_camera_3d()
	draw_rect(Rect2(Vector2.ZERO, size), Color(0.04, 0.055, 0.075, 0.72))
	if camera == null or game == null:
		return
	var metre := size.x / (2.0 * reach)
	var turned := Transform2D(camera.global_rotation.y, Vector2.ONE * metre, 0.0, size / 2.0)
	var to_map := turned.translated_local(-_flat(camera.global_position))
	if _plan != null:
		draw_set_transform_matrix(to_map)
		draw_texture_rect(_plan, area, false)
		draw_set_transform(Vector2.ZERO)
	var inside := func(point: Vector3) -> Vector2:
		return (to_map * _flat(point)).clamp(Vector2.ONE * 7.0, size - Vector2.ONE * 7.0)
	for goal in game.get_goals():
		if goal.is_active:
			var color := Options.team_color(goal.owning_team)
			draw_text(inside.call(goal.position), goal.label if goal.label else &"+", color, 13)
	for player in known_players():
		var pose := player.actor.global_transform
		var at: Vector2 = inside.call(pose.origin)
		var ahead := to_map.basis_xform(_flat(-pose.basis.z)).normalized() * 6.0
		var corners := [at + ahead, at + ahead.rotated(2.4) * 0.8, at + ahead.rotated(-2.4) * 0.8]
		# Unlike a polygon, this needs no mesh of its own.
		draw_primitive(corners, [Color.WHITE if player.is_viewer else player.color], [])


static func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)


func _survey() -> void:
	var cells := Vector2i(area.size / CELL).clamp(Vector2i.ONE, Vector2i.ONE * 512)
	if _image == null:
		_image = Image.create_empty(cells.x, cells.y, false, Image.FORMAT_RGBA8)
	var step := area.size / Vector2(cells)
	for row in range(_row, mini(_row + ROWS_PER_FRAME, cells.y)):
		for column in cells.x:
			var corner := area.position + step * Vector2(column, row)
			var from := Vector3(corner.x, height, corner.y)
			if not world.is_line_clear(from, from + Vector3(step.x, 0.0, step.y)):
				_image.set_pixel(column, row, WALL)
	_row += ROWS_PER_FRAME
	if _row >= cells.y:
		_plan = ImageTexture.create_from_image(_image)
