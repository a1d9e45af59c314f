extends Node3D
## A hostage rescue. It cuts the house open for the camera, and sums up how it went.

const Planner := preload("res://addons/flank/breach/planner.gd")
const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const TopDownCamera := preload("res://addons/flank/tactics/top_down_camera.gd")
const LAUNCHER := "res://scenes/launcher/launcher.tscn"
const WATCHING := "Q / E  Turn\nWheel  Zoom\nM  Menu"
const LEADING := "X  Shout, cuff, revive, door\nK  Kick, drag\nG / N  Use / choose a gadget"

@onready var _mission: FlankMission = $Mission
@onready var _planner: Planner = $Planner
@onready var _camera: TopDownCamera = $Camera


func _process(_delta: float) -> void:
	var is_inside := _planner.conductor.led != null
	var shows_upstairs := is_inside or _planner.map.storey > 0
	($Building/Roof as Node3D).visible = is_inside
	($Building/Upstairs as Node3D).visible = shows_upstairs
	for person: FlankActor in $People.get_children():
		var is_upstairs := _planner.map.storey_of(person.global_position) > 0
		var is_known := _mission.get_mark(person) != FlankMission.MARK_UNKNOWN
		person.visible = is_inside or (is_known and (shows_upstairs or not is_upstairs))
	if _planner.focus() != null:
		_camera.pivot = _planner.focus().global_position
	(%Help as Label).text = LEADING if is_inside else WATCHING
	(%Help as Label).visible = not _planner.map.is_editable
	(%Outcome as Label).text = _outcome() if _mission.status > FlankMission.STATUS_RUNNING else ""


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_menu"):
		get_tree().change_scene_to_file(LAUNCHER)


func _outcome() -> String:
	if not ($People/Hostage as FlankActor).is_alive():
		return "THE HOSTAGE IS DEAD"
	if _mission.status == FlankMission.STATUS_FAILED:
		return "BOTH SQUADS ARE DOWN"
	var counts: Array[int] = [0, 0, 0]
	for person: FlankActor in $People.get_children():
		if person.has_tag(&"state.cuffed"):
			counts[0] += 1
		elif not person.is_alive() or person.has_tag(&"state.downed"):
			counts[1 if person.team == 1 else 2] += 1
	return "THE HOSTAGE IS SAFE\n%d arrested, %d killed, %d of yours down" % counts


func _on_room_changed(event: FlankMissionEvent) -> void:
	if event.state == FlankMission.ROOM_CLEARED:
		Speaker.play($Chime)
