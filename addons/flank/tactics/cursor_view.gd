extends "map_ink.gd"
## Draws the selection, what a click would do, and how sure each watcher is.

const Awareness := preload("../hud/stealth/awareness.gd")
const Commander := preload("commander.gd")
const Specialists := preload("specialists.gd")

@export var commander: Commander


func _draw() -> void:
	var selection := commander.selection
	for actor in selection.actors():
		ring(actor.global_position, 0.6, Specialists.color(actor), 3.0)
	if selection.box.has_area():
		draw_rect(selection.box, Color(1.0, 1.0, 1.0, 0.12))
		draw_rect(selection.box, Color.WHITE, false, 1.0)
	for actor in pointer.actors:
		_draw_suspicion(actor)
	if pointer.uses_gamepad:
		draw_arc(pointer.screen_position(), 9.0, 0.0, TAU, 20, Color.WHITE, 2.0, true)
	var order := commander.draft(selection.leader())
	if order != null and order.kind != FlankOrder.KIND_MOVE:
		_draw_draft(order)


func _draw_draft(order: FlankOrder) -> void:
	var reason := commander.check(order)
	var color := Awareness.COLORS[-1] if reason else Specialists.color(order.actor)
	var armed := commander.armed
	if armed != null and is_finite(armed.reach):
		ring(order.actor.global_position, armed.reach, Color(color, 0.6), 1.5)
	ring(Specialists.goal(order), maxf(armed.radius if armed != null else 0.0, 0.7), color)
	var text := Specialists.caption(order) + (": " + reason.replace("-", " ") if reason else "")
	tag_at(pointer.screen_position() + Vector2(0.0, 44.0), text, color)


func _draw_suspicion(actor: FlankActor) -> void:
	var senses: FlankPerception = Specialists.part(actor, "FlankPerception")
	var above := pointer.project(actor.global_position + Vector3.UP * 2.3)
	if senses == null or not above.is_finite() or Specialists.is_down(actor):
		return
	for state: String in ["controlled", "dazzled", "held"]:
		if actor.has_tag("state." + state):
			tag_at(above, state.capitalize(), Color.PLUM)
			return
	if senses.suspicion > 0.0:
		var color := Awareness.COLORS[senses.awareness]
		draw_circle(above, 10.0, SHADOW)
		draw_arc(above, 7.0, -PI / 2.0, TAU * senses.suspicion - PI / 2.0, 20, color, 4.0, true)
