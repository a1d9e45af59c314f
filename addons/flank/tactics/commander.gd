extends Node
## Turns what the player points at into orders: at once, or in a Showdown into its plan.

signal ordered(order: FlankOrder)
signal refused(reason: StringName)
signal actions_changed

const Pointer := preload("pointer.gd")
const Selection := preload("selection.gd")
const Specialists := preload("specialists.gd")
const ACTION_KEYS: Array[Key] = [KEY_Z, KEY_X, KEY_C, KEY_V, KEY_B, KEY_N]
## Between those who are sent to one place.
const ELBOW_ROOM := 1.1

@export var party: FlankParty
@export var showdown: FlankShowdown
@export var pointer: Pointer
@export var selection: Selection

var sneaks := false
## What the leader of the selection can do.
var actions: Array[Specialists.Action] = []
## The one that the next order uses. With null, the order suits what is pointed at.
var armed: Specialists.Action


func _ready() -> void:
	selection.changed.connect(_on_selection_changed)


func _unhandled_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if (
		event.is_action_pressed(&"flank_order")
		or (armed and event.is_action_pressed(&"flank_pick"))
	):
		command()
	elif event.is_action_pressed(&"flank_next_action"):
		arm(actions.find(armed) + 1)
	elif event.is_action_pressed(&"flank_take_back"):
		take_back()
	elif event.is_action_pressed(&"flank_sneak"):
		sneaks = not sneaks
	elif key != null and key.pressed and not key.echo and key.physical_keycode in ACTION_KEYS:
		arm(ACTION_KEYS.find(key.physical_keycode))
	else:
		return
	get_viewport().set_input_as_handled()


## Arms an action by its index, or disarms the one that is armed.
func arm(index: int) -> void:
	armed = actions[index] if index < actions.size() and actions[index] != armed else null
	actions_changed.emit()


## The order that a click would give an actor now, or null.
func draft(actor: FlankActor) -> FlankOrder:
	var order := FlankOrder.new()
	var pointed := pointer.actor()
	var ground := pointer.ground()
	if actor == null or (pointed == null and not ground.is_finite()):
		return null
	order.actor = actor
	order.position = ground if pointed == null else pointed.global_position
	if pointed == actor or pointed in party.get_members():
		pointed = null
	if armed != null:
		order.kind = armed.kind
		order.verb = armed.verb
		order.target = pointed
		if armed.reach == 0.0:
			order.position = actor.global_position
	else:
		_suit(order, pointed)
	return order


## Why an order would be refused, or an empty name.
func check(order: FlankOrder) -> StringName:
	if _is_planning():
		return showdown.check(order)
	var reason := party.check(order)
	return &"" if reason == &"queue-full" and not _follows() else reason


## Gives the selection the order under the pointer. Only a move goes to more than its leader.
func command() -> void:
	var pointed := pointer.actor()
	var everyone := selection.actors()
	if (
		armed == null
		and pointer.uses_gamepad
		and pointed in party.get_commanded()
		and pointed not in everyone
	):
		selection.choose([pointed])
		return
	for i in everyone.size():
		var order := draft(everyone[i])
		if order == null or (i > 0 and order.kind != FlankOrder.KIND_MOVE):
			return
		if order.kind == FlankOrder.KIND_MOVE:
			_spread(order, i)
		if not _give(order) or order.kind != FlankOrder.KIND_MOVE:
			return


## Disarms, or else takes back the newest order of the plan, or else stops the selection.
func take_back() -> void:
	if armed != null:
		arm(actions.size())
	elif _is_planning() and not showdown.get_orders().is_empty():
		showdown.get_orders()[-1].cancel()
	else:
		selection.actors().map(_stop)


func _suit(order: FlankOrder, pointed: FlankActor) -> void:
	var drags := order.actor.has_tag(&"state.dragging")
	var place := pointer.hiding_place()
	if drags and place != null:
		order.kind = FlankOrder.KIND_ITEM
		order.verb = &"hide"
		order.position = place.global_position
	elif pointed != null and Specialists.is_down(pointed):
		order.kind = FlankOrder.KIND_ITEM
		order.verb = &"drop" if drags else &"drag"
		order.target = pointed
	elif pointed != null:
		order.kind = FlankOrder.KIND_TAKEDOWN
		order.target = pointed
	elif sneaks:
		order.verb = &"sneak"


## Gives each of a group a place of their own, on a spiral, where there is a way to it.
func _spread(order: FlankOrder, index: int) -> void:
	var middle := order.position
	order.position += Vector3.RIGHT.rotated(Vector3.UP, index * 2.4) * ELBOW_ROOM * sqrt(index)
	if check(order):
		order.position = middle


func _give(order: FlankOrder) -> bool:
	var reason := check(order)
	if reason.is_empty() and _is_planning():
		if _follows() and not showdown.get_orders().is_empty():
			order.add_dependency(showdown.get_orders()[-1])
		reason = showdown.queue(order)
	elif reason.is_empty():
		if not _follows():
			_stop(order.actor)
		reason = party.queue(order)
	if reason:
		refused.emit(reason)
		return false
	arm(actions.size())
	ordered.emit(order)
	return true


func _stop(actor: FlankActor) -> void:
	for order in party.get_orders():
		if order.actor == actor and order.status != FlankOrder.STATUS_PLANNED:
			order.cancel()


func _is_planning() -> bool:
	return showdown != null and showdown.active


func _follows() -> bool:
	return Input.is_action_pressed(&"flank_and_then")


func _on_selection_changed() -> void:
	actions.clear()
	if selection.leader() != null:
		actions = Specialists.actions(selection.leader())
	arm(actions.size())
