extends Control
## Selects with the mouse: a click, a box, or a double click for all of a type on the screen.
##
## Shift adds. The selection itself is [member FlankBattleView.selection].

const Bindings := preload("bindings.gd")
const Camera := preload("camera.gd")
## A drag that is shorter than this is a click.
const CLICK := 6.0
const IDLE := FlankLockstep.ACTIVITY_IDLE

@export var view: FlankBattleView
@export var camera: Camera

var _box := Rect2()
var _is_dragging := false

@onready var _lockstep := view.find_lockstep()


func _ready() -> void:
	Bindings.install()


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click != null and click.is_action_pressed(&"flank_pick"):
		_box = Rect2(click.position, Vector2.ZERO)
		_is_dragging = not (click.double_click and _select_alike(click))
	elif event.is_action_pressed(&"flank_select_army"):
		view.selection = _of_types(_own(), _is_soldier)
	elif event.is_action_pressed(&"flank_idle_worker"):
		_select_idle_worker()


## A box can end over a panel.
func _input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if not _is_dragging or mouse == null:
		return
	_box.end = mouse.position
	queue_redraw()
	if mouse.is_action_released(&"flank_pick"):
		_is_dragging = false
		_choose(_boxed(), mouse.shift_pressed)


func _draw() -> void:
	if _is_dragging and _box.size.length() >= CLICK:
		draw_rect(_box.abs(), Color(0.5, 1.0, 0.6, 0.12))
		draw_rect(_box.abs(), Color(0.5, 1.0, 0.6), false, 1.5)


## A box takes buildings only when it has no units.
func _boxed() -> PackedInt32Array:
	if _box.size.length() < CLICK:
		return [view.pick(_box.end)]
	var inside := view.pick_rect(_box, maxi(_lockstep.local_player, _lockstep.viewing_player))
	var units := _of_types(inside, func(unit: FlankUnit) -> bool: return unit.footprint == 0)
	return inside if units.is_empty() else units


func _choose(ids: PackedInt32Array, adds: bool) -> void:
	var kept := view.selection if adds else PackedInt32Array()
	if ids.size() == 1 and ids[0] in kept:
		kept.erase(ids[0])
	else:
		kept.append_array(ids)
	view.selection = kept


func _select_alike(click: InputEventMouseButton) -> bool:
	var first := _lockstep.get_unit(view.pick(click.position))
	if first != null:
		var is_alike := func(unit: FlankUnit) -> bool: return unit.type_name == first.type_name
		var shown := view.pick_rect(get_viewport_rect(), first.player)
		var kept := view.selection if click.shift_pressed else PackedInt32Array()
		view.selection = kept + _of_types(shown, is_alike)
	return first != null


## Each press takes the next.
func _select_idle_worker() -> void:
	var is_idle := func(id: int) -> bool: return _lockstep.get_unit(id).activity == IDLE
	var idle := Array(_of_types(_own(), _is_worker)).filter(is_idle)
	if not idle.is_empty():
		var last := idle.find(view.selection[0]) if view.selection.size() == 1 else -1
		view.selection = [idle[(last + 1) % idle.size()]]
		camera.pivot = _lockstep.get_unit(view.selection[0]).position


func _own() -> PackedInt32Array:
	return _lockstep.get_units(_lockstep.local_player) if _lockstep.local_player >= 0 else []


func _of_types(ids: PackedInt32Array, test: Callable) -> PackedInt32Array:
	var found := PackedInt32Array()
	for same in _lockstep.sort_by_type(ids):
		if test.call(_lockstep.get_unit(same[0])):
			found.append_array(same)
	return found


func _is_worker(unit: FlankUnit) -> bool:
	return unit.footprint == 0 and (unit.carry > 0 or not unit.products.is_empty())


func _is_soldier(unit: FlankUnit) -> bool:
	return unit.footprint == 0 and not _is_worker(unit)
