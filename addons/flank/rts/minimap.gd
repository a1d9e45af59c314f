extends Control
## The map from above. A left click moves the camera, and a right click gives an order.

const Commander := preload("commander.gd")

@export var commander: Commander

var _alarm := Vector3.ZERO
var _alarm_seconds := 0.0

@onready var _overview := commander.view.get_overview_texture()


func _ready() -> void:
	clip_contents = true
	commander.view.find_lockstep().attacked.connect(_on_attacked)


func _process(delta: float) -> void:
	_alarm_seconds -= delta
	queue_redraw()


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null or commander.lockstep.player_count == 0:
		return
	var cell := _to_screen().affine_inverse() * mouse.position
	var at := Vector3(cell.x, 0.0, cell.y)
	if mouse.is_action_pressed(&"flank_pick" if commander.aimed else &"flank_order"):
		commander.order_at(at, -1, mouse.shift_pressed)
	elif mouse.is_action_pressed(&"flank_pick") or mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		commander.camera.pivot = at


func _draw() -> void:
	if commander.lockstep.player_count == 0:
		return
	var area := _to_screen() * Rect2(Vector2.ZERO, commander.lockstep.map_size)
	draw_texture_rect(_overview, area, false)
	draw_rect(area.grow(-1.0), Color(1, 1, 1, 0.35), false, 2.0)
	var frame := PackedVector2Array()
	for corner: Vector2 in [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN, Vector2.ZERO]:
		frame.append(_place(commander.camera.ground_at(corner * get_viewport_rect().size)))
	draw_polyline(frame, Color(1, 1, 1, 0.8), 1.0, true)
	if _alarm_seconds > 0.0:
		draw_circle(_place(_alarm), 4.0 + fmod(_alarm_seconds, 0.6) * 25.0, Color.RED, false, 2.0)


func _to_screen() -> Transform2D:
	var map := Vector2(commander.lockstep.map_size)
	var zoom := minf(size.x / map.x, size.y / map.y)
	return Transform2D(0.0, Vector2(zoom, zoom), 0.0, Vector2(0.0, size.y - map.y * zoom))


func _place(at: Vector3) -> Vector2:
	return _to_screen() * Vector2(at.x, at.z)


func _on_attacked(event: FlankBattleEvent) -> void:
	if event.player == commander.lockstep.viewing_player:
		_alarm = event.position
		_alarm_seconds = 3.0
