extends Node
## Keeps a preview of the plan up to date, a little in each frame.

signal updated

@export var showdown: FlankShowdown
## The time that it may take from a frame.
@export_range(0.1, 16, 0.1, "suffix:ms") var budget := 3.0

## The latest that was played to its end, or null while there is no plan.
var preview: FlankPreview

var _next: FlankPreview
var _plan: Array[FlankOrder] = []


func _process(_delta: float) -> void:
	var plan: Array[FlankOrder] = []
	if showdown != null and showdown.active:
		plan = showdown.get_orders()
	if plan != _plan:
		_plan = plan
		_next = null
		preview = null
		updated.emit()
	if plan.is_empty():
		return
	var end := Time.get_ticks_usec() + budget * 1000.0
	if _next == null:
		_next = showdown.preview(0)
	_next.advance(8)
	while not _next.is_finished and Time.get_ticks_usec() < end:
		_next.advance(4)
	if _next.is_finished:
		preview = _next
		_next = null
		updated.emit()


## The notices that make a watcher more than calm, up to the alarm.
## Of one who falls, only a body that he finds.
func warnings() -> Array[FlankNotice]:
	var found: Array[FlankNotice] = []
	if preview == null:
		return found
	var fallen := preview.falls.map(func(fall: FlankFall) -> FlankActor: return fall.actor)
	for notice in preview.notices:
		if preview.alarm_seconds >= 0.0 and notice.seconds > preview.alarm_seconds:
			break
		var is_hearsay := notice.label in [&"alarm", &"told"]
		var matters := notice.watcher not in fallen or notice.label == &"body"
		if notice.awareness > FlankPerception.AWARENESS_CALM and matters and not is_hearsay:
			found.append(notice)
	return found
