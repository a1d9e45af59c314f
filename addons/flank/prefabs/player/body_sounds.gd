extends AudioStreamPlayer
## Footsteps by surface, landings and the rustle of changing stance.
##
## Another player's steps come from where they are.

const Speaker := preload("../../sounds/speaker.gd")

## A surface that is not listed sounds like concrete.
@export var footsteps: Dictionary[StringName, AudioStream] = {}


func _step_on(step: FlankStep, decibels: float) -> void:
	var player: Node = self
	if not _is_local(step.actor):
		player = $Afar
		player.set(&"global_position", step.position)
		decibels += 8.0
	player.set(&"volume_db", decibels)
	player.set(&"pitch_scale", randf_range(0.88, 1.12))
	Speaker.play(player, footsteps.get(step.surface, footsteps.get(&"concrete")))


func _is_local(actor: FlankActor) -> bool:
	return actor == null or actor.is_locally_controlled()


func _on_footstep(step: FlankStep) -> void:
	_step_on(step, lerpf(-27.0, -13.0, minf(step.speed / 7.0, 1.0)))


func _on_landed(step: FlankStep) -> void:
	_step_on(step, -10.0)


func _on_jumped(step: FlankStep) -> void:
	if _is_local(step.actor):
		Speaker.play($Rustle)


func _on_stance_changed(change: FlankStateChange) -> void:
	if _is_local(change.actor):
		Speaker.play($Rustle)
