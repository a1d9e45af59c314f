extends PanelContainer
## The preview in words: the verdict, then what happens when.

const Awareness := preload("../hud/stealth/awareness.gd")
const Forecast := preload("forecast.gd")
const Specialists := preload("specialists.gd")
const GOOD := Color("6fe08a")
const MOST_LINES := 9

@export var forecast: Forecast

@onready var _verdict: Label = $Rows/Verdict
@onready var _story: Label = $Rows/Story


func _ready() -> void:
	forecast.updated.connect(_on_updated)
	hide()


func _on_updated() -> void:
	var preview := forecast.preview
	visible = preview != null
	if preview == null:
		return
	var lines := PackedStringArray()
	for order: FlankOrder in preview.blocked + preview.failed:
		var words := [
			Specialists.title(order.actor),
			Specialists.caption(order),
			preview.get_reason(order).replace("-", " ")
		]
		lines.append("%s cannot %s: %s" % words)
	var has_faults := not lines.is_empty()
	lines.append_array(_happenings(preview).slice(0, MOST_LINES))
	if not preview.is_exact:
		lines.append("Things that are moving may change this")
	_story.text = "\n".join(lines)
	if preview.alarm_seconds >= 0.0:
		_judge("ALARM after %.1f s" % preview.alarm_seconds, Awareness.COLORS[-1])
	elif not forecast.warnings().is_empty():
		_judge("NOTICED", Awareness.COLORS[2])
	else:
		_judge(
			"INCOMPLETE" if has_faults else "UNSEEN", Awareness.COLORS[1] if has_faults else GOOD
		)
	reset_size()


func _happenings(preview: FlankPreview) -> Array:
	var timed: Array[Array] = []
	for fall in preview.falls:
		var fate := "dies" if fall.is_dead else "is out cold"
		timed.append([fall.seconds, "%s %s" % [Specialists.title(fall.actor), fate]])
	for notice in forecast.warnings():
		var what := (
			Specialists.title(notice.subject)
			if notice.subject != null
			else "a " + notice.label.replace("_", " ")
		)
		var how := "finds the body of" if notice.label == &"body" else "notices"
		timed.append([notice.seconds, "%s %s %s" % [Specialists.title(notice.watcher), how, what]])
	timed.sort()
	return timed.map(func(entry: Array) -> String: return "%.1f s   %s" % entry)


func _judge(verdict: String, color: Color) -> void:
	_verdict.text = verdict
	_verdict.modulate = color
