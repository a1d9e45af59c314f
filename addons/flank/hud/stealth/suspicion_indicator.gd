extends Control
## An arc toward each watcher who suspects the player, which fills as he grows sure.

const Awareness := preload("awareness.gd")
const Speaker := preload("../../sounds/speaker.gd")
const HALF_ARC := 0.24

@export var kit: FlankInfiltrator
@export_range(20, 400, 1, "suffix:px") var radius := 130.0
## The sounds for the first watcher who turns curious, and hostile.
@export var curious_sound: AudioStreamPlayer
@export var hostile_sound: AudioStreamPlayer

## The highest awareness among those watchers.
var awareness: int = FlankPerception.AWARENESS_CALM
## For each of them: his bearing clockwise from straight ahead, his suspicion and his awareness.
var arcs := PackedVector3Array()


func _process(_delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	var watchers := kit.get_watchers()
	if camera == null or (watchers.is_empty() and arcs.is_empty()):
		return
	var before := awareness
	awareness = FlankPerception.AWARENESS_CALM
	arcs.clear()
	for senses in watchers:
		var away := senses.global_position - camera.global_position
		var level := away.rotated(Vector3.UP, -camera.global_rotation.y)
		arcs.append(Vector3(atan2(level.x, -level.z), senses.suspicion, senses.awareness))
		awareness = maxi(awareness, senses.awareness)
	if awareness > before and awareness != FlankPerception.AWARENESS_ALERT:
		var is_hostile := awareness == FlankPerception.AWARENESS_HOSTILE
		Speaker.play(hostile_sound if is_hostile else curious_sound)
	queue_redraw()


func _draw() -> void:
	for arc in arcs:
		var opacity := minf(arc.y * 10.0, 1.0)
		_draw_band(arc.x, HALF_ARC, Color(0.0, 0.0, 0.0, 0.5 * opacity), 11.0)
		_draw_band(arc.x, HALF_ARC * arc.y, Color(Awareness.COLORS[int(arc.z)], opacity), 7.0)


func _draw_band(bearing: float, half: float, color: Color, width: float) -> void:
	var middle := bearing - PI / 2.0
	draw_arc(size / 2.0, radius, middle - half, middle + half, 10, color, width, true)
