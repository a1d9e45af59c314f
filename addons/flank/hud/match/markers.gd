extends "part.gd"
## Marks the goals, the allies and the revealed enemies over the picture.

const NAMES: Dictionary[int, String] = {
	FlankSite.KIND_HOSTAGE: "Hostage",
	FlankSite.KIND_EXIT: "Exit",
	FlankSite.KIND_SUPPLY: "Supplies",
}
const MARGIN := Vector2(40.0, 110.0)


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var camera := get_viewport().get_camera_3d()
	if camera == null or game == null:
		return
	for goal in game.get_goals():
		if goal.is_active and goal.kind != FlankSite.KIND_TAG:
			_mark_goal(camera, goal)
	for player in known_players():
		if player.team < 0 or player.is_viewer:
			continue
		var head := player.actor.view_transform.origin + Vector3.UP * 0.5
		var distance := camera.global_position.distance_to(head)
		if camera.is_position_behind(head) or distance <= 1.0:
			continue
		var at := camera.unproject_position(head)
		if Rect2(Vector2.ZERO, size).grow(TEXT_REACH).has_point(at):
			draw_text(at, player.title if distance < 30.0 else "•", player.color, 12)


func _mark_goal(camera: Camera3D, goal: FlankGoal) -> void:
	var point := goal.position + Vector3.UP * 2.3
	var local := camera.to_local(point)
	# One that is out of view stays at the side to which the player has to turn.
	var at := Vector2(size.x * signf(local.x), size.y / 2.0)
	at = at if local.z > -0.1 else camera.unproject_position(point)
	at = at.clamp(MARGIN, size - MARGIN)
	var color := Options.team_color(goal.owning_team)
	color.a = 0.45 if at.distance_to(size / 2.0) < 50.0 else 1.0
	draw_circle(at, 14.0, Color(0.0, 0.0, 0.0, 0.55 * color.a))
	draw_arc(at, 14.0, 0.0, TAU, 24, color, 2.0, true)
	if goal.progress > 0.0:
		var tint := Options.team_color(goal.claiming_team)
		draw_arc(at, 18.0, -PI / 2.0, goal.progress * TAU - PI / 2.0, 24, tint, 4.0, true)
	var title := tr(NAMES.get(goal.kind, ""))
	draw_text(at, title.left(1) if title else String(goal.label), color, 15)
	var note := tr("Contested") if goal.is_contested else "%s %d m" % [title, local.length()]
	if goal.kind == FlankSite.KIND_HILL:
		note += "  " + Words.clock(goal.seconds_left)
	draw_text(at + Vector2(0.0, 28.0), note.strip_edges(), color, 12)
