extends Node3D
## Dust, chips and a sound where a bullet lands. +Z points out of the surface.

const Speaker := preload("../../sounds/speaker.gd")

## By surface, with `actor` for a hit on one. A surface that is not listed counts as concrete.
@export var colors: Dictionary[StringName, Color] = {}
@export var sounds: Dictionary[StringName, AudioStream] = {}

@onready var _dust: CPUParticles3D = $Dust
@onready var _chips: CPUParticles3D = $Chips
@onready var _sound: AudioStreamPlayer3D = $Sound


func burst(surface: StringName) -> void:
	var color: Color = colors.get(surface, colors.get(&"concrete", Color.GRAY))
	_dust.color = color
	_chips.color = color
	_dust.restart()
	_chips.restart()
	_sound.pitch_scale = randf_range(0.85, 1.2)
	Speaker.play(_sound, sounds.get(surface, sounds.get(&"concrete")))
