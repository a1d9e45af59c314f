extends Control
## Writes over each watcher who suspects the player what raised his suspicion, and by how much.
##
## Only the server knows the causes.

const Awareness := preload("awareness.gd")
const SENSES: Array[String] = ["sight", "hearing", "damage", "touch", "faction", "disguise"]
const FONT_SIZE := 14

@export var kit: FlankInfiltrator


func _process(_delta: float) -> void:
	if visible:
		queue_redraw()


func _draw() -> void:
	var camera := get_viewport().get_camera_3d()
	for senses in kit.get_watchers():
		var head := senses.global_position + Vector3.UP * 2.0
		if camera == null or camera.is_position_behind(head):
			continue
		var text := explain(senses)
		var at := camera.unproject_position(head) - Vector2(150, text.count("\n") * 20)
		var font := get_theme_default_font()
		var centred := HORIZONTAL_ALIGNMENT_CENTER
		draw_multiline_string_outline(font, at, text, centred, 300, FONT_SIZE, -1, 5, Color.BLACK)
		var color := Awareness.COLORS[senses.awareness]
		draw_multiline_string(font, at, text, centred, 300, FONT_SIZE, -1, color)


static func explain(senses: FlankPerception) -> String:
	var text := "%s, %.2f" % [Awareness.NAMES[senses.awareness], senses.suspicion]
	for cause in senses.get_causes():
		text += "\n+%.2f  %s: %s" % [cause.amount, SENSES[cause.sense], cause.label]
	return text
