extends Node
## Whom the next order goes to. The party's focus follows the first of them.

signal changed

const Pointer := preload("pointer.gd")

@export var party: FlankParty
@export var pointer: Pointer

## The box that is being dragged. It has no area otherwise.
var box := Rect2()

var _chosen: Array[FlankActor] = []
var _corner := Vector2.INF


func _process(_delta: float) -> void:
	var commanded := party.get_commanded()
	var kept := _chosen.filter(
		func(one: Variant) -> bool: return is_instance_valid(one) and one in commanded
	)
	var is_led: bool = (
		not kept.is_empty() and (kept[0] == party.focus or kept[0] not in party.get_members())
	)
	if not is_led and party.focus in commanded:
		choose([party.focus])
	elif kept.size() != _chosen.size():
		choose(kept)
	box = (
		Rect2(_corner, Vector2.ZERO).expand(pointer.screen_position())
		if _corner.is_finite()
		else Rect2()
	)


func _unhandled_input(event: InputEvent) -> void:
	var commanded := party.get_commanded()
	var key := event as InputEventKey
	if commanded.is_empty():
		_corner = Vector2.INF
	elif event.is_action_pressed(&"flank_pick"):
		_corner = pointer.screen_position()
	elif event.is_action_released(&"flank_pick") and _corner.is_finite():
		_finish_box()
	elif event.is_action_pressed(&"flank_next_member"):
		choose([commanded[(commanded.find(leader()) + 1) % commanded.size()]])
	elif event.is_action_pressed(&"flank_whole_party"):
		choose(commanded)
	elif (
		key != null
		and key.pressed
		and key.physical_keycode - KEY_1 in range(mini(commanded.size(), 9))
	):
		choose([commanded[key.physical_keycode - KEY_1]])


func actors() -> Array[FlankActor]:
	return _chosen.filter(is_instance_valid)


func leader() -> FlankActor:
	return actors()[0] if not actors().is_empty() else null


## Selects those of some actors who take orders now.
func choose(wanted: Array) -> void:
	_chosen.assign(wanted.filter(party.get_commanded().has))
	if leader() in party.get_members() and leader() != party.focus:
		party.focus = leader()
	changed.emit()


func _finish_box() -> void:
	var area := Rect2(_corner, Vector2.ZERO).expand(pointer.screen_position())
	var picked: Array[FlankActor] = []
	_corner = Vector2.INF
	for one in party.get_commanded():
		if one == pointer.actor() or area.has_point(pointer.project(one.global_position)):
			picked.append(one)
	if picked.is_empty():
		return
	if Input.is_action_pressed(&"flank_and_then"):
		picked = actors() + picked.filter(func(one: FlankActor) -> bool: return one not in _chosen)
	choose(picked)
