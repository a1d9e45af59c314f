extends Node3D
## The depot's sounds, checkpoint and hot seat. Its rules are the nodes under Mission.

const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const Specialists := preload("res://addons/flank/tactics/specialists.gd")

@onready var world: FlankWorld = $World
@onready var party: FlankParty = $Party
@onready var showdown: FlankShowdown = $Showdown
@onready var saves: FlankSaves = $Saves
@onready var mission: FlankOperation = $Mission


func _ready() -> void:
	Speaker.play($Pump)


func _process(_delta: float) -> void:
	($Strongbox as Node3D).visible = mission.status != FlankObjective.STATUS_DONE


func guards_left() -> int:
	return $Ring.get_child_count() - $Ring.get_children().filter(Specialists.is_down).size()


## Shares the party between two players, or gives it back to one.
func set_hot_seat(is_on: bool) -> void:
	var members := party.get_members()
	for i in members.size():
		party.add_member(members[i], i % 2 if is_on else 0)


func is_hot_seat() -> bool:
	return (
		not party.has_failed
		and party.get_members().any(
			func(member: FlankActor) -> bool: return member not in party.get_commanded()
		)
	)


func _on_alarm_raised(_incident: FlankIncident) -> void:
	if not showdown.is_watching:
		mission.set_flag(&"noticed")
	Speaker.play($Siren)


func _on_cue_raised(_cue: FlankCue) -> void:
	Speaker.play($Dart)


func _on_yard_reached(_event: FlankObjectiveEvent) -> void:
	if not showdown.is_watching and not world.is_alarm_on(1) and saves.data.is_empty():
		saves.save_checkpoint.call_deferred()


func _on_mission_ended(_report: FlankMissionReport) -> void:
	Speaker.play($Chime)


## Saves of format 1 have the mission's progress in their data.
func _on_saves_loaded(_event: FlankSaveEvent) -> void:
	if &"noticed" in saves.data:
		mission.set_flag(&"noticed")
	if &"reached_yard" in saves.data:
		($Mission/Steps/Yard as FlankObjective).complete()
	if &"payroll" in saves.data:
		($Mission/Steps as FlankObjective).complete()
	saves.data = {}
