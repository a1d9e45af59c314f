extends Node3D
## The mission: bring down the four who guard the payroll, and take it.
##
## Its progress is in the data of the saves.

const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const Specialists := preload("res://addons/flank/tactics/specialists.gd")
## Half the side of the walled yard.
const YARD := 12.5

@onready var world: FlankWorld = $World
@onready var party: FlankParty = $Party
@onready var showdown: FlankShowdown = $Showdown
@onready var saves: FlankSaves = $Saves


func _ready() -> void:
	Speaker.play($Pump)


func _physics_process(_delta: float) -> void:
	if showdown.is_watching or party.has_failed:
		return
	var places := party.get_members().map(
		func(member: FlankActor) -> Vector3: return member.simulated_position.abs()
	)
	var is_inside := places.any(func(at: Vector3) -> bool: return maxf(at.x, at.z) < YARD)
	var is_at_box := places.any(func(at: Vector3) -> bool: return at.length() < 1.6)
	if is_inside and not has(&"reached_yard") and not world.is_alarm_on(1):
		saves.data[&"reached_yard"] = true
		saves.save_checkpoint()
	if is_at_box and guards_left() == 0 and not has(&"payroll"):
		saves.data[&"payroll"] = true
		Speaker.play($Chime)
	($Strongbox as Node3D).visible = not has(&"payroll")


func has(milestone: StringName) -> bool:
	return saves.data.has(milestone)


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
	saves.data[&"noticed"] = true
	Speaker.play($Siren)


func _on_cue_raised(_cue: FlankCue) -> void:
	Speaker.play($Dart)
