extends Node3D
## The mission: take the ledger from the study, and get to the van.
##
## Its progress is tags on the player, so that a save holds it.

const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const LAUNCHER := "res://scenes/launcher/launcher.tscn"
const GUARDS := 1
const HAS_LEDGER := &"mission.ledger"
const WAS_NOTICED := &"mission.noticed"
const HAS_ESCAPED := &"mission.escaped"

var _quick_save := PackedByteArray()

@onready var world: FlankWorld = $World
@onready var player: FlankActor = $Player
@onready var _ledger: Node3D = $Ledger
@onready var _van: Node3D = $Van
@onready var _objective: Label = %Objective
@onready var _outcome: Label = %Outcome
@onready var _alarm: Label = %Alarm


func _ready() -> void:
	Speaker.play($Waltz)
	_refresh()


func _physics_process(_delta: float) -> void:
	var goal := _van if player.has_tag(HAS_LEDGER) else _ledger
	var step := HAS_ESCAPED if goal == _van else HAS_LEDGER
	var is_there := player.simulated_position.distance_to(goal.global_position) < 1.8
	if is_there and player.is_alive() and not player.has_tag(step):
		player.add_tag(step)
		Speaker.play($Chime)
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
	var has_ledger := player.has_tag(HAS_LEDGER)
	_ledger.visible = not has_ledger
	_van.visible = has_ledger and not player.has_tag(HAS_ESCAPED)
	_objective.text = "Get to the van" if has_ledger else "Take the ledger from the east wing"
	_alarm.visible = world.is_alarm_on(GUARDS)
	($Waltz as AudioStreamPlayer3D).stream_paused = _alarm.visible
	_outcome.text = ""
	if player.has_tag(HAS_ESCAPED):
		var manner := "They know that you were here" if player.has_tag(WAS_NOTICED) else "No alarm"
		_outcome.text = "THE LEDGER IS YOURS\n%s\n[M]  Menu" % manner
	elif not player.is_alive():
		_outcome.text = "CAUGHT\n[F9]  Try again"


func _on_alarm_raised(_incident: FlankIncident) -> void:
	if not player.has_tag(WAS_NOTICED):
		player.add_tag(WAS_NOTICED)
	Speaker.play($Siren)
	_refresh()
