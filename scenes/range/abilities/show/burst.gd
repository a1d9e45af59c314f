extends Node3D
## Plays its particles and sounds once, and frees itself.

const Speaker := preload("res://addons/flank/sounds/speaker.gd")

@export_range(0, 10, 0.1, "suffix:s") var seconds := 1.6


func _ready() -> void:
	for child in get_children():
		if child is CPUParticles3D:
			child.restart()
		elif child is AudioStreamPlayer3D:
			Speaker.play(child)
	create_tween().tween_callback(queue_free).set_delay(seconds)
