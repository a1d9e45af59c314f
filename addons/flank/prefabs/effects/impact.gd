extends Node3D
## Dust, chips and a sound where a bullet lands. +Z points out of the surface.

const Speaker := preload("../../sounds/speaker.gd")

## By surface, with `actor` for a hit on one. A surface that is not listed counts as concrete.
@export var colors: Dictionary[StringName, Color] = {}
@export var sounds: Dictionary[StringName, AudioStream] = {}

@onready var _dust: CPUParticles3D = $Dust
@onready var _chips: CPUParticles3D = $Chips
@onready var _sound: AudioStreamPlayer3D = $Sound


## One that nobody sees is only heard.
func burst(surface: StringName, is_seen := true) -> void:
	var color: Color = colors.get(surface, colors.get(&"concrete", Color.GRAY))
	if is_seen:
		for particles: CPUParticles3D in [_dust, _chips]:
			particles.color = color
			particles.restart()
	_sound.pitch_scale = randf_range(0.85, 1.2)
	Speaker.play(_sound, sounds.get(surface, sounds.get(&"concrete")))
