extends Node3D
## Plays its particles, lights and sounds once, and frees itself. +Y points out of the surface.

const Speaker := preload("../../../sounds/speaker.gd")

## How long it stays in the tree.
@export_range(0.1, 10, 0.1, "suffix:s") var seconds := 2.0
## How long its lights take to fade.
@export_range(0.01, 10, 0.01, "suffix:s") var light_seconds := 0.3


func _ready() -> void:
	# Deferred, so that it can still be moved into place after it is added.
	_play.call_deferred()


func _play() -> void:
	if not is_inside_tree():
		return
	var tween := create_tween().set_parallel()
	for child: Node in get_children():
		if child is CPUParticles3D:
			var particles := child as CPUParticles3D
			particles.restart()
			if not particles.one_shot:
				# Stops early enough for the last particles to die out.
				var until := maxf(seconds - particles.lifetime, 0.0)
				tween.tween_callback(particles.set_emitting.bind(false)).set_delay(until)
		elif child is Light3D:
			tween.tween_property(child, ^"light_energy", 0.0, light_seconds)
			tween.tween_callback((child as Light3D).hide).set_delay(light_seconds)
		elif child is AudioStreamPlayer3D:
			Speaker.play(child)
	tween.tween_callback(queue_free).set_delay(seconds)
