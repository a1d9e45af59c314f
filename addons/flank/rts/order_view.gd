extends Control
## Draws where the selection is going, where an order was given, and what the next click does.

const Commander := preload("commander.gd")
const COLOR := Color(0.55, 1.0, 0.6)
## No more units than this get a line.
const LINES := 24

@export var commander: Commander

var _mark := Vector3.INF
var _age := 1.0


func _ready() -> void:
	commander.ordered.connect(_on_ordered)


func _process(delta: float) -> void:
	_age += delta * 2.5
	queue_redraw()


func _draw() -> void:
	var lists := commander.commanded()
	for same in lists:
		for id in same.slice(0, ceili(float(LINES) / lists.size())):
			var from := commander.view.get_drawn_position(id)
			for to in commander.lockstep.get_unit(id).destinations:
				if _is_ahead(from) and _is_ahead(to):
					draw_line(_project(from), _project(to), Color(COLOR, 0.25), 1.0, true)
					draw_circle(_project(to), 2.5, Color(COLOR, 0.7))
				from = to
	if _age < 1.0 and _is_ahead(_mark):
		draw_circle(_project(_mark), 20.0 * (1.0 - _age), COLOR, false, 2.0, true)
	if commander.aimed:
		var corner := get_local_mouse_position() + Vector2(18, 26)
		draw_string(get_theme_default_font(), corner, commander.aimed.capitalize())


func _is_ahead(point: Vector3) -> bool:
	return point.is_finite() and not commander.camera.is_position_behind(point)


func _project(point: Vector3) -> Vector2:
	return commander.camera.unproject_position(point)


func _on_ordered(at: Vector3) -> void:
	_mark = at
	_age = 0.0
