extends Node3D
## The root of a first-person weapon scene: how it is held, how it kicks and what it plays.
##
## Marker3D Muzzle is where effects start, and Marker3D Sight is where the eye goes when aiming.

const Speaker := preload("../../sounds/speaker.gd")

## Where the weapon is held, seen from the camera.
@export var hip_position := Vector3(0.15, -0.15, -0.38)
## Replaces the weapon with the HUD's scope while aiming.
@export var has_scope := false

@export_group("Kick")
@export_range(0, 0.2, 0.005, "suffix:m") var kick_distance := 0.03
@export_range(0, 30, 0.5, "suffix:°") var kick_degrees := 2.0
## How quickly the kick fades.
@export_range(1, 40, 1, "suffix:/s") var kick_recovery := 16.0
@export_range(0, 1, 0.01, "suffix:m") var flash_size := 0.3

@export_group("Parts")
## Plays `fire`. Its `reload` is stretched to follow the weapon's reload progress.
@export var animations: AnimationPlayer
@export var fire_sound: AudioStreamPlayer
## Stretched to the weapon's reload time.
@export var reload_sound: AudioStreamPlayer
## Restarted at each shot.
@export var casings: CPUParticles3D

var _reloading := false


## The place of the marker called `marker_name` in this model, or `fallback` if it has none.
func marker_position(marker_name: String, fallback: Vector3) -> Vector3:
	var marker := find_child(marker_name, true, false) as Node3D
	return fallback if marker == null else to_local(marker.global_position)


func show_shot() -> void:
	show_reload(-1.0, 0.0)
	Speaker.play(fire_sound)
	if casings != null:
		casings.restart()
	if _can_play(&"fire"):
		animations.stop()
		animations.play(&"fire")


## Poses a reload that is `progress` (0..1) of the way through. Negative means not reloading.
func show_reload(progress: float, seconds: float) -> void:
	var reloading := progress >= 0.0
	if not reloading and not _reloading:
		return
	if _can_play(&"reload"):
		animations.play(&"reload")
		animations.seek(maxf(progress, 0.0) * animations.current_animation_length, true)
		animations.pause()
	if reload_sound != null and reload_sound.stream != null and reloading != _reloading:
		reload_sound.stop()
		if reloading:
			var stretch := reload_sound.stream.get_length() / maxf(seconds, 0.01)
			reload_sound.pitch_scale = clampf(stretch, 0.5, 2.5)
			Speaker.play(reload_sound)
	_reloading = reloading


func _can_play(animation: StringName) -> bool:
	return animations != null and animations.has_animation(animation)
