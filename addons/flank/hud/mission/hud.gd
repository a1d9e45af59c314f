extends CanvasLayer
## Lists a mission's objectives, marks them in the world, and shows its lines and its report.

const Actions := preload("../../prefabs/player/actions.gd")
const Needs := preload("../../prefabs/match/needs.gd")
const Speaker := preload("../../sounds/speaker.gd")
const Markers := preload("markers.gd")
const ObjectiveList := preload("objective_list.gd")
const Report := preload("report.gd")

const NOTICE_SECONDS := 3.5

@export var operation: FlankOperation

var _notice_left := 0.0
var _line_left := 0.0

@onready var _list: ObjectiveList = %List
@onready var _markers: Markers = %Markers
@onready var _notice: Label = %Notice
@onready var _line: Label = %Line
@onready var _skip: Label = %Skip
@onready var _report: Report = %Report


func _ready() -> void:
	if not Needs.check(self, [&"operation"]):
		return
	Actions.add(&"flank_continue", KEY_ENTER)
	operation.objective_changed.connect(_on_objective_changed)
	operation.announced.connect(func(line: FlankLine) -> void: notify(tr(line.text)))
	operation.checkpoint_reached.connect(notify.bind(tr("Checkpoint")))
	operation.line_said.connect(_on_line_said)
	_list.operation = operation


func _process(delta: float) -> void:
	var is_over := operation.status > FlankObjective.STATUS_ACTIVE
	var is_playing := not is_over and not operation.is_in_cutscene
	var key := Actions.key_of(&"flank_continue") if _decides() else ""
	if is_over and not _report.visible:
		_report.fill(operation.get_report(), key)
	_report.visible = is_over
	_list.visible = is_playing
	_markers.objectives = _list.shown
	_markers.visible = is_playing
	_skip.visible = operation.is_in_cutscene and _decides()
	_skip.text = tr("%s  Skip") % key
	_notice_left -= delta
	_line_left -= delta
	_notice.modulate.a = 0.0 if is_over else clampf(_notice_left * 3.0, 0.0, 1.0)
	_line.modulate.a = clampf(_line_left * 5.0, 0.0, 1.0)


func _unhandled_input(event: InputEvent) -> void:
	var is_pressed := event.is_action_pressed(&"flank_continue")
	if event is InputEventJoypadButton:
		is_pressed = is_pressed or (event.is_pressed() and event.button_index == JOY_BUTTON_A)
	if not is_pressed or not _decides():
		return
	if operation.is_in_cutscene:
		operation.skip_cutscene()
	elif operation.status == FlankObjective.STATUS_FAILED:
		operation.retry()


## Shows a line at the top of the screen for a few seconds.
func notify(text: String) -> void:
	_notice.text = text
	_notice_left = NOTICE_SECONDS


func _decides() -> bool:
	return operation.can_decide


func _on_objective_changed(event: FlankObjectiveEvent) -> void:
	_list.refresh()
	var objective := event.objective
	if objective == null or (objective.kind >= FlankObjective.KIND_ALL and not objective.title):
		return
	if event.status == FlankObjective.STATUS_DONE:
		notify(tr("Done: %s") % ObjectiveList.title_of(objective))
		Speaker.play($DoneSound)
	elif event.status == FlankObjective.STATUS_FAILED and not objective.is_hidden:
		notify(tr("Failed: %s") % ObjectiveList.title_of(objective))
		Speaker.play($FailedSound)


func _on_line_said(line: FlankLine) -> void:
	var text := tr(line.text)
	_line.text = "%s: %s" % [tr(line.speaker.name), text] if line.speaker != null else text
	_line_left = line.seconds
	Speaker.play($LineSound)
