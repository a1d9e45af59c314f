extends Node
## Takes a mission through its phases. It stops and starts the world, and lends a player a member.

signal changed

enum Phase { PLANNING, RUNNING, PAUSED, OVER }

const REINS := preload("reins.tscn")

var mission: FlankMission
var world: FlankWorld
var phase := Phase.PLANNING
## The member whom the player leads, or null.
var led: FlankActor
## Those of the latest run. They outlast a rehearsal, so that the plan can be mended by them.
var hazards: Array[FlankMissionEvent] = []

var _before := PackedByteArray()
var _reins: Node
var _camera: Camera3D


func _exit_tree() -> void:
	if is_instance_valid(world):
		world.auto_step = true


## Stops the world for planning.
func begin() -> void:
	mission.ended.connect(_on_ended)
	mission.hazard_found.connect(_on_hazard_found)
	mission.squad_stuck.connect(pause.unbind(1), CONNECT_DEFERRED)
	world.state_loaded.connect(_follow_mission)
	_follow_mission()


## Starts the mission or its rehearsal, or carries on after a pause. A faulty plan does neither.
func go(is_rehearsal := false) -> void:
	if phase not in [Phase.PLANNING, Phase.PAUSED] or not mission.check().is_empty():
		return
	var refusal := &""
	if phase == Phase.PAUSED:
		refusal = mission.revise()
	else:
		_before = world.save_state()
		hazards = []
		refusal = mission.rehearse() if is_rehearsal else mission.start()
	if refusal.is_empty():
		_enter(Phase.RUNNING)


func pause() -> void:
	if phase == Phase.RUNNING:
		_enter(Phase.PAUSED)


## Puts everything back as it was before the start. The plan keeps its changes.
func reset() -> void:
	if phase == Phase.PLANNING:
		return
	lead(null)
	if mission.is_rehearsing:
		mission.end_rehearsal()
	elif _before.is_empty():
		mission.abort()
	else:
		world.load_state(_before)
	_enter(Phase.PLANNING)


## Gives the player a member's eyes and controls. Null gives them back to the plan.
func lead(member: FlankActor) -> void:
	if _reins != null:
		if is_instance_valid(_reins):
			_reins.free()
		_reins = null
		if is_instance_valid(led) and mission.status == FlankMission.STATUS_RUNNING:
			mission.lead(led, false)
		if is_instance_valid(_camera):
			_camera.make_current()
	led = member if phase == Phase.RUNNING else null
	if led != null:
		mission.lead(led)
		_camera = get_viewport().get_camera_3d()
		_reins = REINS.instantiate()
		led.add_child(_reins)
	changed.emit()


func _enter(next: Phase) -> void:
	phase = next
	world.auto_step = phase in [Phase.RUNNING, Phase.OVER]
	lead(null)


## A mission that was loaded in its middle starts paused.
func _follow_mission() -> void:
	if mission.status == FlankMission.STATUS_PLANNING:
		_enter(Phase.PLANNING)
	else:
		_enter(Phase.PAUSED if mission.status == FlankMission.STATUS_RUNNING else Phase.OVER)


func _on_ended(_event: FlankMissionEvent) -> void:
	_enter.call_deferred(Phase.OVER)


func _on_hazard_found(hazard: FlankMissionEvent) -> void:
	hazards.append(hazard)
	changed.emit()
