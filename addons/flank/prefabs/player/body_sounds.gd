extends AudioStreamPlayer
## Footsteps by surface, landings and the rustle of changing stance.

const Speaker := preload("../../sounds/speaker.gd")

## A surface that is not listed sounds like concrete.
@export var footsteps: Dictionary[StringName, AudioStream] = {}


func _step_on(surface: StringName, decibels: float) -> void:
	volume_db = decibels
	pitch_scale = randf_range(0.88, 1.12)
	Speaker.play(self, footsteps.get(surface, footsteps.get(&"concrete")))


func _on_footstep(step: FlankStep) -> void:
	_step_on(step.surface, lerpf(-27.0, -13.0, minf(step.speed / 7.0, 1.0)))


func _on_landed(step: FlankStep) -> void:
	_step_on(step.surface, -10.0)


func _on_jumped(_step: FlankStep) -> void:
	Speaker.play($Rustle)


func _on_stance_changed(_change: FlankStateChange) -> void:
	Speaker.play($Rustle)
