extends CanvasLayer
## Lists a mission's objectives, marks them in the world, and shows its lines and its report.

const Actions := preload("../../prefabs/player/actions.gd")
const Needs := preload("../../prefabs/match/needs.gd")
const Speaker := preload("../../sounds/speaker.gd")
const Markers := preload("markers.gd")
const ObjectiveList := preload("objective_list.gd")
const Report := preload("report.gd")

const NOTICE_SECONDS := 3.5
const ASIDE := Vector2(0, 1e5)

@export var operation: FlankOperation

var _notice_left := 0.0
var _line_left := 0.0
var _was_in_cutscene := false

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
	Actions.add(&"flank_restart", KEY_BACKSPACE)
	operation.objective_changed.connect(_on_objective_changed)
	operation.announced.connect(func(line: FlankLine) -> void: notify(tr(line.text)))
	operation.checkpoint_reached.connect(notify.bind(tr("Checkpoint")))
	operation.line_said.connect(_on_line_said)
	_list.operation = operation


func _process(delta: float) -> void:
	var is_over := operation.status > FlankObjective.STATUS_ACTIVE
	var is_playing := not is_over and not operation.is_in_cutscene
	var key := Actions.key_of(&"flank_continue")
	if is_over and not _report.visible:
		var choices := (
			tr("%s  Try again      %s  Start over") % [key, Actions.key_of(&"flank_restart")]
		)
		if operation.is_endurance:
			choices = ""
		_report.fill(
			operation.get_report(), choices if operation.can_decide else tr("Waiting for the host")
		)
	if _report.visible and not is_over:
		_list.refresh()
	_report.visible = is_over
	if _was_in_cutscene != operation.is_in_cutscene:
		_was_in_cutscene = operation.is_in_cutscene
		_put_player_hud_aside(_was_in_cutscene)
	_list.visible = is_playing
	_markers.objectives = _list.shown
	_markers.visible = is_playing
	_skip.visible = operation.is_in_cutscene and operation.can_decide
	_skip.text = tr("%s  Skip") % key
	_notice_left -= delta
	_line_left -= delta
	_notice.modulate.a = 0.0 if is_over else clampf(_notice_left * 3.0, 0.0, 1.0)
	_line.modulate.a = clampf(_line_left * 5.0, 0.0, 1.0)


func _unhandled_input(event: InputEvent) -> void:
	if not operation.can_decide:
		return
	var has_failed := (
		operation.status == FlankObjective.STATUS_FAILED and not operation.is_endurance
	)
	if _is_press(event, &"flank_continue", JOY_BUTTON_A):
		if operation.is_in_cutscene:
			operation.skip_cutscene()
		elif has_failed:
			operation.retry()
	elif has_failed and _is_press(event, &"flank_restart", JOY_BUTTON_B):
		operation.restart()


## Shows a line at the top of the screen for a few seconds.
func notify(text: String) -> void:
	_notice.text = text
	_notice_left = NOTICE_SECONDS


## A player's layers set their own visibility, so they are moved off the screen instead.
func _put_player_hud_aside(is_aside: bool) -> void:
	var level := operation.owner if operation.owner != null else operation.get_parent()
	for input in level.find_children("*", "FlankPlayerInput", true, false):
		for layer: CanvasLayer in input.get_parent().find_children("*", "CanvasLayer", true, false):
			if not layer.is_ancestor_of(self) and layer != self:
				layer.offset = ASIDE if is_aside else Vector2.ZERO


## These buttons have other work in play, so they are in no action of the HUD's.
func _is_press(event: InputEvent, action: StringName, button: JoyButton) -> bool:
	var pad := event as InputEventJoypadButton
	return event.is_action_pressed(action) or (pad and pad.pressed and pad.button_index == button)


func _on_objective_changed(event: FlankObjectiveEvent) -> void:
	_list.refresh()
	var objective := event.objective
	if objective == null or ObjectiveList.is_silent(objective):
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
