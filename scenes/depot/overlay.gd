extends CanvasLayer
## The mission's texts, and the showcase's keys.

const Actions := preload("res://addons/flank/prefabs/player/actions.gd")
const Depot := preload("depot.gd")
const LAUNCHER := "res://scenes/launcher/launcher.tscn"

var _wants_help := true

@onready var _depot: Depot = get_parent()
@onready var _objective: Label = %Objective
@onready var _outcome: Label = %Outcome
@onready var _turn: Label = %Turn


func _ready() -> void:
	Actions.add(&"showcase_hot_seat", KEY_F4, JOY_BUTTON_BACK)


func _process(_delta: float) -> void:
	_turn.text = "PLAYER %d   [T] pass" % (_depot.party.player + 1) if _depot.is_hot_seat() else ""
	%Help.visible = _wants_help and not _depot.showdown.active
	_objective.text = _next_step()
	_outcome.text = ""
	if _depot.showdown.is_watching:
		_objective.text = ""
	elif _depot.mission.status == FlankObjective.STATUS_DONE:
		var manner := (
			"They raised the alarm" if _depot.mission.get_flag(&"noticed") else "Nobody saw a thing"
		)
		_outcome.text = "THE PAYROLL IS YOURS\n%s\n[R]  Watch     [M]  Menu" % manner
	elif _depot.party.has_failed:
		_outcome.text = "A SPECIALIST IS LOST\n[F9]  Try again"
	elif _depot.world.is_alarm_on(1):
		_outcome.text = "ALARM"


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_help"):
		_wants_help = not _wants_help
	elif event.is_action_pressed(&"showcase_debug"):
		_depot.world.debug_draw = not _depot.world.debug_draw
	elif event.is_action_pressed(&"showcase_hot_seat"):
		_depot.set_hot_seat(not _depot.is_hot_seat())
	elif event.is_action_pressed(&"showcase_menu"):
		get_tree().change_scene_to_file(LAUNCHER)
	elif event.is_action_pressed(&"flank_quick_load") and _depot.party.has_failed:
		get_viewport().set_input_as_handled()
		_try_again()


func _next_step() -> String:
	for step: FlankObjective in _depot.get_node("Mission/Steps").get_children():
		if step.status == FlankObjective.STATUS_ACTIVE:
			return step.title
	return ""


## The newest save of any kind, or else the start.
func _try_again() -> void:
	var slots := _depot.saves.get_slots()
	if slots.is_empty() or _depot.saves.load_slot(slots[0]) != OK:
		get_tree().reload_current_scene()
