extends Node3D
## Shows how the mission stands, and has the showcase's keys. The rules are the nodes under Mission.

const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const LAUNCHER := "res://scenes/launcher/launcher.tscn"
const GUARDS := 1

var _quick_save := PackedByteArray()

@onready var world: FlankWorld = $World
@onready var player: FlankActor = $Player
@onready var mission: FlankOperation = $Mission
@onready var _ledger: FlankObjective = $Mission/Steps/Ledger
@onready var _van: FlankObjective = $Mission/Steps/Van
@onready var _objective: Label = %Objective
@onready var _outcome: Label = %Outcome
@onready var _alarm: Label = %Alarm


func _ready() -> void:
	Speaker.play($Waltz)
	_refresh()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_help"):
		%Help.visible = not %Help.visible
	elif event.is_action_pressed(&"showcase_debug"):
		world.debug_draw = not world.debug_draw
	elif event.is_action_pressed(&"showcase_map"):
		$HeatMap.is_painted = not $HeatMap.is_painted
	elif event.is_action_pressed(&"showcase_menu"):
		get_tree().change_scene_to_file(LAUNCHER)
	elif event.is_action_pressed(&"showcase_save") and player.is_alive():
		_quick_save = world.save_state()
		$Player/Hud.notify("Saved")
	elif event.is_action_pressed(&"showcase_load"):
		if _quick_save.is_empty():
			get_tree().reload_current_scene()
		else:
			world.load_state(_quick_save)


func _refresh(_event: RefCounted = null) -> void:
	var has_ledger := _ledger.status == FlankObjective.STATUS_DONE
	($Ledger as Node3D).visible = not has_ledger
	($Van as Node3D).visible = _van.status == FlankObjective.STATUS_ACTIVE
	_objective.text = _van.title if has_ledger else _ledger.title
	_alarm.visible = world.is_alarm_on(GUARDS)
	($Waltz as AudioStreamPlayer3D).stream_paused = _alarm.visible
	_outcome.text = ""
	if mission.status == FlankObjective.STATUS_DONE:
		var manner := "They know that you were here" if mission.get_report().alarms else "No alarm"
		_outcome.text = "THE LEDGER IS YOURS\n%s\n[M]  Menu" % manner
	elif mission.status == FlankObjective.STATUS_FAILED:
		_outcome.text = "CAUGHT\n[F9]  Try again"


func _on_alarm_raised(_incident: FlankIncident) -> void:
	Speaker.play($Siren)
	_refresh()


func _on_step_completed(_event: FlankObjectiveEvent) -> void:
	Speaker.play($Chime)
