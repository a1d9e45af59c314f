extends CanvasLayer
## The planning screen of a FlankMission: plan, rehearse, go, pause, and watch or lead.

## The map shows another storey. While the mission runs, that is the chosen squad's.
signal storey_changed(storey: int)

const Actions := preload("../prefabs/player/actions.gd")
const Speaker := preload("../sounds/speaker.gd")
const Conductor := preload("conductor.gd")
const Draft := preload("draft.gd")
const Map := preload("map.gd")
const Report := preload("report.gd")
const StepList := preload("step_list.gd")

## Each action's key and button, and the Button that it presses.
const SHORTCUTS: Dictionary[StringName, Array] = {
	&"flank_go": [KEY_P, JOY_BUTTON_START, ^"%Go"],
	&"flank_go_code": [KEY_ENTER, JOY_BUTTON_PADDLE1, ^"%GiveCode"],
	&"flank_lead": [KEY_V, JOY_BUTTON_BACK, ^"%Lead"],
	&"flank_next_squad": [KEY_T, JOY_BUTTON_PADDLE4, ^"%Squad"],
}

@export var mission: FlankMission
@export var world: FlankWorld
## The x and z that the map shows.
@export var area := Rect2(-15, -12, 30, 24)
## The heights of the floors, lowest first.
@export var floors: PackedFloat32Array = [0.0]
## Where Save and Load keep the player's plan.
@export var plan_path := "user://breach.plan"

var draft := Draft.new()

var _notice := ""

@onready var conductor: Conductor = $Conductor
@onready var map: Map = %Map
@onready var _steps: StepList = %Steps


func _ready() -> void:
	if mission == null or world == null or floors.is_empty():
		push_error("%s: set its mission, its world and at least one floor." % name)
		process_mode = PROCESS_MODE_DISABLED
		return
	for action in SHORTCUTS:
		Actions.add(action, SHORTCUTS[action][0], SHORTCUTS[action][1])
	# A copy, so that the player's edits do not reach the resource that every instance shares.
	mission.plan = (
		mission.plan.duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
		if mission.plan
		else FlankPlan.new()
	)
	draft.plan = mission.plan
	_steps.draft = draft
	for part: Node in [map, conductor]:
		for property: StringName in [&"mission", &"world", &"draft", &"area", &"floors"]:
			part.set(property, get(property))
	for storey in floors.size():
		(%Storeys as TabBar).add_tab("Floor %d" % storey if storey > 0 else "Ground")
	draft.changed.connect(_on_draft_changed)
	mission.squad_stuck.connect(_on_squad_stuck)
	mission.waypoint_passed.connect(_on_waypoint_passed, CONNECT_DEFERRED)
	_begin.call_deferred()


func _process(_delta: float) -> void:
	(%Headline as Label).text = Report.headline(mission, conductor.phase == Conductor.Phase.PAUSED)
	var is_running := conductor.phase == Conductor.Phase.RUNNING
	(%Progress as Label).text = Report.progress(mission, draft) if is_running else ""
	var code := _awaited_code()
	_label(
		%GiveCode, "Go %s" % code.to_upper(), is_running and not code.is_empty(), &"flank_go_code"
	)
	if is_running and focus() != null:
		show_storey(map.storey_of(focus().global_position))


func _unhandled_input(event: InputEvent) -> void:
	for action in SHORTCUTS:
		var button: Button = get_node(SHORTCUTS[action][2])
		if event.is_action_pressed(action) and button.visible and not button.disabled:
			button.pressed.emit()


## The member whom the player leads, or else the first of the chosen squad who stands, or null.
func focus() -> FlankActor:
	if is_instance_valid(conductor.led):
		return conductor.led
	for member: FlankActor in map.ink.squads[draft.squad].filter(is_instance_valid):
		if member.is_alive() and not member.has_tag(&"state.downed"):
			return member
	return null


func show_storey(storey: int) -> void:
	if storey != map.storey:
		map.storey = storey
		(%Storeys as TabBar).current_tab = storey
		map.survey()
		storey_changed.emit(storey)


func _begin() -> void:
	for squad in Draft.SQUADS.size():
		for path: NodePath in [mission.red_squad, mission.gold_squad][squad]:
			if mission.get_node_or_null(path) is FlankActor:
				map.ink.squads[squad].append(mission.get_node(path))
	conductor.begin()


func _awaited_code() -> StringName:
	for squad: int in [draft.squad, 1 - draft.squad]:
		if not mission.get_awaited_code(squad).is_empty():
			return mission.get_awaited_code(squad)
	return &""


func _label(button: Button, text: String, is_shown: bool, action := &"") -> void:
	button.text = ("%s  %s" % [text, Actions.key_of(action) if action else ""]).strip_edges()
	button.visible = is_shown


func _refresh() -> void:
	var phase := conductor.phase
	var is_editing := phase in [Conductor.Phase.PLANNING, Conductor.Phase.PAUSED]
	for squad in Draft.SQUADS.size():
		draft.passed[squad] = mission.get_waypoint(squad)
	map.is_editable = is_editing
	map.ink.hazards = conductor.hazards
	map.ink.faults.assign(mission.check() if is_editing else [])
	map.ink.trace()
	_steps.refresh()
	var lines: Array = [_notice] if _notice else []
	lines += map.ink.faults.map(func(fault: FlankMissionEvent) -> String: return fault.text)
	lines += conductor.hazards.map(Report.hazard)
	(%Notes as Label).text = "\n".join(lines)
	(%Desk as Control).visible = is_editing
	var frame: Control = %Sheet if is_editing else %Inset
	if map.get_parent() != frame:
		map.reparent(frame, false)
	(%Inset as Control).visible = not is_editing
	_label(%Go, ["Go", "Pause", "Carry on", ""][phase], phase != Conductor.Phase.OVER, &"flank_go")
	_label(
		%Lead, "Watch" if conductor.led else "Lead", phase == Conductor.Phase.RUNNING, &"flank_lead"
	)
	_label(
		%Squad,
		Draft.SQUADS[draft.squad] + " squad",
		phase == Conductor.Phase.RUNNING,
		&"flank_next_squad"
	)
	for button: Button in [%Rehearse, %Save, %Load]:
		button.visible = phase == Conductor.Phase.PLANNING
	(%Reset as Button).visible = phase != Conductor.Phase.PLANNING and conductor.led == null
	for button: Button in [%Go, %Rehearse]:
		button.disabled = not map.ink.faults.is_empty()


func _on_draft_changed() -> void:
	_notice = ""
	if conductor.phase != Conductor.Phase.RUNNING and Draft.has_place(draft.chosen()):
		show_storey(map.storey_of(draft.chosen().position))
	_refresh()


func _on_conductor_changed() -> void:
	if conductor.phase != Conductor.Phase.PAUSED:
		_notice = ""
	map.survey()
	_refresh()


func _on_squad_stuck(event: FlankMissionEvent) -> void:
	_notice = Report.stuck(event)


func _on_waypoint_passed(_event: FlankMissionEvent) -> void:
	var is_done := func(squad: int) -> bool:
		return mission.get_waypoint(squad) >= draft.steps(squad).size()
	if conductor.led == null and is_done.call(draft.squad) and not is_done.call(1 - draft.squad):
		draft.choose(1 - draft.squad, -1)
	_refresh()


func _on_tool_chosen(kind: int) -> void:
	map.kind = kind


func _on_go_pressed() -> void:
	if conductor.phase == Conductor.Phase.RUNNING:
		conductor.pause()
	else:
		conductor.go()


func _on_give_code_pressed() -> void:
	mission.give_code(_awaited_code())
	Speaker.play($Radio)


func _on_lead_pressed() -> void:
	conductor.lead(null if conductor.led else focus())


func _on_squad_pressed() -> void:
	var was_leading := conductor.led != null
	conductor.lead(null)
	draft.choose(1 - draft.squad, -1)
	if was_leading:
		conductor.lead(focus())


func _on_save_pressed() -> void:
	_notice = "Saved." if draft.plan.save_file(plan_path) == OK else "The plan could not be saved."
	_refresh()


func _on_load_pressed() -> void:
	_notice = "No plan has been saved yet."
	if FileAccess.file_exists(plan_path):
		_notice = (
			"Loaded." if draft.plan.load_file(plan_path) == OK else "The saved plan is damaged."
		)
	draft.index = -1
	_refresh()
