extends "map_ink.gd"
## Draws the queues in each specialist's colour, and what the preview makes of them.

const Awareness := preload("../hud/stealth/awareness.gd")
const Forecast := preload("forecast.gd")
const Specialists := preload("specialists.gd")
const BAD := Color("ff5a4d")

@export var world: FlankWorld
@export var party: FlankParty
@export var forecast: Forecast


func _draw() -> void:
	if forecast.preview != null:
		_draw_preview(forecast.preview)
	var ends: Dictionary[FlankActor, Vector3] = {}
	var tags: Dictionary[Vector3, int] = {}
	for order in party.get_orders():
		if order.actor == null:
			continue
		var goal := Specialists.goal(order)
		var from: Vector3 = ends.get(order.actor, order.actor.global_position)
		var color := Specialists.color(order.actor)
		if order.kind in [FlankOrder.KIND_MOVE, FlankOrder.KIND_TAKEDOWN]:
			stroke(PackedVector3Array([from]) + world.find_path(from, goal), color)
			ends[order.actor] = goal
		else:
			stroke(_flight(from, goal, order.kind != FlankOrder.KIND_ATTACK), color)
		ring(goal, 0.55, color)
		for other in order.get_dependencies():
			dashes(Specialists.goal(other), goal, Color.WHITE)
		if order.kind != FlankOrder.KIND_MOVE or order.status == FlankOrder.STATUS_PLANNED:
			tags[goal] = tags.get(goal, 0) - 1
			_draw_caption(order, color, tags[goal])


func _flight(from: Vector3, to: Vector3, is_thrown: bool) -> PackedVector3Array:
	var points := PackedVector3Array()
	var rise := from.distance_to(to) * 0.6 if is_thrown else 0.0
	for i in 17:
		var share := i / 16.0
		points.append(
			(from + Vector3.UP).lerp(to, share) + Vector3.UP * rise * share * (1.0 - share)
		)
	return points


func _draw_caption(order: FlankOrder, color: Color, line: int) -> void:
	var text := Specialists.caption(order)
	var preview := forecast.preview
	if preview != null and preview.get_reason(order):
		text += ": " + preview.get_reason(order).replace("-", " ")
		color = BAD
	elif preview != null and order in preview.ordered:
		text = "%d  %s" % [preview.ordered.find(order) + 1, text]
	tag(Specialists.goal(order), text, color, line)


func _draw_preview(preview: FlankPreview) -> void:
	for walker in preview.walkers:
		stroke(preview.get_trail(walker), Color(Specialists.color(walker), 0.35), 7.0)
	var lines: Dictionary[FlankActor, int] = {}
	for fall in preview.falls:
		if fall.actor != null:
			lines[fall.actor] = 1
			tag(
				fall.position + Vector3.UP * 2.0,
				"%s  %.1f s" % ["Dies" if fall.is_dead else "Out", fall.seconds],
				Color.WHITE,
				1
			)
		for side: float in [-0.45, 0.45]:
			var arm := Vector3(side, 0.0, 0.45)
			stroke([fall.position - arm, fall.position + arm], BAD, 4.0)
	for notice in forecast.warnings():
		var color := Awareness.COLORS[notice.awareness]
		stroke([notice.eye_position, notice.position + Vector3.UP * 0.4], color, 3.0)
		lines[notice.watcher] = lines.get(notice.watcher, 0) + 1
		var deed := "Finds a body" if notice.label == &"body" else "Notices"
		if lines[notice.watcher] < 3:
			tag(
				notice.eye_position + Vector3.UP * 0.4,
				"%s  %.1f s" % [deed, notice.seconds],
				color,
				lines[notice.watcher]
			)
