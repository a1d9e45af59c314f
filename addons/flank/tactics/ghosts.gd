extends Node3D
## Acts the preview out, over and over, with see-through figures.

const Forecast := preload("forecast.gd")
const Specialists := preload("specialists.gd")
const FALLING := Color(1.0, 0.3, 0.25)

@export var forecast: Forecast
@export var figure: Mesh
@export var material: StandardMaterial3D

var _seconds := 0.0


func _process(delta: float) -> void:
	var preview := forecast.preview
	for ghost: Node3D in get_children():
		ghost.hide()
	if preview == null:
		_seconds = 0.0
		return
	_seconds = fmod(_seconds + delta / maxf(Engine.time_scale, 0.001), maxf(preview.seconds, 0.1))
	var falls: Dictionary[FlankActor, float] = {}
	var cast := preview.walkers
	for fall in preview.falls:
		if fall.actor != null:
			falls[fall.actor] = fall.seconds
			if fall.actor not in cast:
				cast.append(fall.actor)
	for i in cast.size():
		_act(_ghost(i), cast[i], preview, falls.get(cast[i], INF))


func _act(ghost: MeshInstance3D, actor: FlankActor, preview: FlankPreview, falls_at: float) -> void:
	var trail := preview.get_trail(actor)
	var times := preview.get_trail_seconds(actor)
	ghost.global_transform = actor.global_transform.orthonormalized()
	if trail.size() > 1:
		var next := clampi(times.bsearch(_seconds), 1, trail.size() - 1)
		var share := clampf(inverse_lerp(times[next - 1], times[next], _seconds), 0.0, 1.0)
		var step := trail[next] - trail[next - 1]
		ghost.global_position = trail[next - 1] + step * share
		ghost.global_rotation = Vector3(0.0, atan2(-step.x, -step.z), 0.0)
	var fallen := clampf((_seconds - falls_at) / 0.35, 0.0, 1.0)
	ghost.rotate_object_local(Vector3.RIGHT, -fallen * 1.45)
	var color := Specialists.color(actor).lerp(FALLING, fallen)
	(ghost.material_override as StandardMaterial3D).albedo_color = Color(
		color, material.albedo_color.a
	)
	ghost.show()


func _ghost(index: int) -> MeshInstance3D:
	if index >= get_child_count():
		var ghost := MeshInstance3D.new()
		ghost.mesh = figure
		ghost.material_override = material.duplicate()
		ghost.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(ghost)
	return get_child(index)
