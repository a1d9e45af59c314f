extends Node3D
## Turns clicks into orders. A right click does what suits the target, and Shift queues.

## An order went out, to this place if it has one.
signal ordered(at: Vector3)
## It was not sent, for a reason such as [code]too-costly[/code].
signal refused(reason: StringName)

const Camera := preload("camera.gd")
const COMMANDS: Array[StringName] = [&"attack_move", &"patrol", &"stop", &"hold"]

@export var view: FlankBattleView
@export var camera: Camera

## What the next left click orders: one of [constant COMMANDS], or the building of this name.
var aimed := &""

var _ghost := MeshInstance3D.new()
var _mouse := Vector2.ZERO

@onready var lockstep := view.find_lockstep()


func _ready() -> void:
	var glass := StandardMaterial3D.new()
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	glass.render_priority = 2
	_ghost.material_override = glass
	_ghost.top_level = true
	add_child(_ghost)
	lockstep.match_started.connect(func(_event: FlankBattleEvent) -> void: aimed = &"")


func _process(_delta: float) -> void:
	if aimed and commanded().is_empty():
		aimed = &""
	_ghost.visible = aimed and aimed not in COMMANDS
	if _ghost.visible:
		_ghost.position = lockstep.get_building_position(aimed, camera.ground_at(_mouse))
		var fits := lockstep.has_room(aimed, _ghost.position)
		var color := Color(Color.GREEN if fits else Color.RED, 0.55)
		(_ghost.material_override as StandardMaterial3D).albedo_color = color


func _input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = (event as InputEventMouse).position


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if aimed and (event.is_action_pressed(&"ui_cancel") or event.is_action_pressed(&"flank_order")):
		aimed = &""
	elif event.is_action_pressed(&"flank_pause") and (lockstep.local_player >= 0 or _is_replay()):
		lockstep.paused = not lockstep.paused
	elif click != null and click.is_action_pressed(&"flank_pick" if aimed else &"flank_order"):
		order_at(camera.ground_at(click.position), view.pick(click.position), click.shift_pressed)
	else:
		return
	get_viewport().set_input_as_handled()


## The selection's own units, in a list for each type.
func commanded() -> Array[PackedInt32Array]:
	var lists: Array[PackedInt32Array] = []
	for same in lockstep.sort_by_type(view.selection):
		var player := lockstep.get_unit(same[0]).player
		if player >= 0 and player == lockstep.local_player:
			lists.append(same)
	return lists


## Carries out one of [constant COMMANDS] or makes a product, or waits for a click to say where.
func choose(action: StringName) -> void:
	aimed = &""
	var product := null if action in COMMANDS else lockstep.get_product(action)
	if action in [&"stop", &"hold"]:
		lockstep.call("order_" + action, _ids())
		ordered.emit(Vector3.INF)
	elif product == null:
		aimed = action
	elif product.refusal:
		refused.emit(product.refusal)
	elif product.footprint == 0:
		lockstep.order_produce(_ids(), action)
		ordered.emit(Vector3.INF)
	else:
		var block := BoxMesh.new()
		block.size = Vector3(product.footprint, 1.0, product.footprint)
		_ghost.mesh = product.mesh if product.mesh != null else block
		_ghost.rotation.y = PI
		aimed = action


## Orders what is aimed, or else what suits the target. `target` is -1 for the ground.
func order_at(point: Vector3, target: int, queued: bool) -> void:
	if commanded().is_empty():
		return
	var at := point.clamp(
		Vector3.ZERO, Vector3(lockstep.map_size.x - 1, 0, lockstep.map_size.y - 1)
	)
	var other := lockstep.get_unit(target)
	if aimed == &"attack_move" and _is_enemy(other):
		lockstep.order_attack(_ids(), target, queued)
	elif aimed in COMMANDS:
		lockstep.call("order_" + aimed, _ids(), at, queued)
	elif aimed and not lockstep.has_room(aimed, at):
		refused.emit(&"no-room")
		return
	elif aimed:
		lockstep.order_build(_ids(), aimed, at, queued)
	else:
		_order_by_target(other.position if other != null else at, other, queued)
	aimed = aimed if queued else &""
	ordered.emit(at)


func _order_by_target(at: Vector3, other: FlankUnit, queued: bool) -> void:
	var lists: Dictionary[StringName, PackedInt32Array] = {}
	for same in commanded():
		var kind := _suited(lockstep.get_unit(same[0]), other)
		lists[kind] = lists.get(kind, PackedInt32Array()) + same
	lists.erase(&"")
	for kind in lists:
		if kind == &"rally":
			lockstep.order_rally(lists[kind], at)
		elif kind == &"move":
			lockstep.order_move(lists[kind], at, queued)
		else:
			lockstep.call("order_" + kind, lists[kind], other.id, queued)


func _suited(unit: FlankUnit, other: FlankUnit) -> StringName:
	if _is_enemy(other) and unit.attack > 0:
		return &"attack"
	if unit.footprint > 0:
		return &"" if unit.products.is_empty() else &"rally"
	if other != null and other.player < 0 and other.cargo > 0 and unit.carry > 0:
		return &"gather"
	var is_site := other != null and other.built < 1.0 and not _is_enemy(other)
	return &"construct" if is_site and not unit.products.is_empty() else &"move"


func _is_enemy(other: FlankUnit) -> bool:
	var team := lockstep.get_side(lockstep.local_player).team
	return other != null and other.player >= 0 and lockstep.get_side(other.player).team != team


func _is_replay() -> bool:
	return lockstep.replay_span.y > 0


func _ids() -> PackedInt32Array:
	var ids := PackedInt32Array()
	for same in commanded():
		ids.append_array(same)
	return ids
