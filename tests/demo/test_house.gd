extends "res://tests/runner/case.gd"
## The hostage house, planned and run through its screen.

const PATH := "user://test_house.plan"

var level: Node3D
var world: FlankWorld
var mission: FlankMission
var planner: CanvasLayer


func _ready():
	level = load("res://scenes/house/house.tscn").instantiate()
	world = level.get_node("World")
	mission = level.get_node("Mission")
	planner = level.get_node("Planner")
	planner.plan_path = PATH
	add_child(level)


func _exit_tree():
	DirAccess.remove_absolute(PATH)


func test_the_plan_clears_the_house_in_under_75_seconds_whenever_the_code_is_given():
	for delay in [0.0, 1.3, 4.0]:
		await _press("Go")
		await _run(75.0, delay)
		equal(
			[mission.status, _hazards(FlankMission.HAZARD_CROSSFIRE)],
			[FlankMission.STATUS_CLEARED, []]
		)
		equal(level.get_node("People/Hostage/Occupant").custody, FlankOccupant.CUSTODY_SECURED)
		check(level.get_node("%Outcome").text.begins_with("THE HOSTAGE IS SAFE"))
		await _press("Reset")


func test_a_rehearsal_of_crossing_lanes_flags_them_and_puts_everything_back():
	await frames(2)
	planner.draft.choose(FlankMission.SQUAD_GOLD, 0)
	await _drag(Vector3(8.8, 0, -1.7), Vector3(0.9, 0, -6.8))
	await _drag(Vector3(5.4, 0, -2.8), Vector3(-0.4, 0, -2.0))
	var before := world.state_hash()
	await _press("Rehearse")
	equal(Engine.time_scale, 0.25)
	await _run(20.0)
	await _press("Reset")
	equal([Engine.time_scale, world.state_hash(), world.auto_step], [1.0, before, false])
	check(not _hazards(FlankMission.HAZARD_CROSSFIRE).is_empty())
	check("waypoint 3: its fire crosses" in planner.get_node("%Notes").text)


func test_a_faulty_waypoint_is_named_and_keeps_the_mission_from_starting():
	await frames(2)
	planner.get_node("%Steps/Tools/Breach").pressed.emit()
	await _click(Vector3(6, 0, 4.5))
	check("Red waypoint 8: a breach must follow a stack" in planner.get_node("%Notes").text)
	await _press("Go")
	equal([planner.get_node("%Go").disabled, mission.status], [true, FlankMission.STATUS_PLANNING])
	await _click(Vector3(6, 0, 4.5), MOUSE_BUTTON_RIGHT)
	equal([planner.get_node("%Go").disabled, mission.plan.red.size()], [false, 7])


func test_a_plan_is_saved_and_loaded_and_the_scenes_own_is_left_alone():
	await frames(2)
	planner.get_node("%Steps/%Waits").get_popup().id_pressed.emit(FlankPlanStep.KIND_WAIT_SECONDS)
	planner.get_node("%Steps/%Seconds").value_changed.emit(4.5)
	await _press("Save")
	planner.draft.remove()
	await _press("Load")
	equal(planner.get_node("%Steps/%List").get_item_text(7), "8  Wait 4.5 s")
	equal(load("res://scenes/house/plan.tres").red.size(), 7)


func test_a_squad_carries_on_with_a_waypoint_that_was_added_in_a_pause():
	await _press("Go")
	world.step(240)
	await _press("Go")
	var seconds := mission.seconds
	planner.draft.choose(FlankMission.SQUAD_RED, 0)
	planner.draft.remove()
	await _click(Vector3(-10, 0, 8))
	equal([mission.seconds, mission.plan.red.size()], [seconds, 8])
	planner.draft.add(FlankPlanStep.KIND_GO_CODE)
	planner.draft.add(FlankPlanStep.KIND_STACK, mission.plan.red[0].position)
	await _press("Go")
	world.step(300)
	near(level.get_node("People/Red1").simulated_position, Vector3(-10, 0, 8), 0.6)


func test_the_player_leads_the_point_man_and_gives_him_back():
	await _press("Go")
	await _press("Lead")
	var member: FlankActor = level.get_node("People/Red1")
	var start := member.simulated_position
	check(member.is_ancestor_of(get_viewport().get_camera_3d()))
	member.look_angles = Vector2(90, 0)
	Input.action_press(&"flank_forward")
	await frames(60)
	Input.action_release(&"flank_forward")
	check(member.simulated_position.x < start.x - 2.0)
	await _press("Lead")
	equal(get_viewport().get_camera_3d(), level.get_node("Camera"))
	await _run(75.0)
	equal(mission.status, FlankMission.STATUS_CLEARED)


func test_the_screen_follows_a_load_and_outlives_a_freed_member():
	await frames(2)
	var planning := world.save_state()
	await _press("Go")
	world.step(60)
	var running := world.save_state()
	var captions := []
	for state in [planning, running]:
		world.load_state(state)
		await frames(2)
		captions.append(planner.get_node("%Go").text)
	equal(captions, ["Go  [P]", "Carry on  [P]"])
	level.get_node("People/Red1").free()
	await _press("Go")
	equal([world.auto_step, planner.focus().name], [true, "Red2"])


func _press(button: String) -> void:
	await frames(2)
	planner.get_node("%" + button).pressed.emit()
	await frames(2)


func _run(seconds: float, delay := 0.0) -> void:
	while mission.status == FlankMission.STATUS_RUNNING and mission.seconds < seconds:
		world.step(30)
		await frames(1)
		if mission.due_code:
			world.step(roundi(delay * 60.0))
			await _press("GiveCode")
	await frames(1)


func _hazards(kind: int) -> Array:
	return planner.conductor.hazards.filter(func(hazard): return hazard.state == kind)


func _mouse(event: InputEventMouse, place: Vector3) -> void:
	event.position = planner.map.to_pixel(place)
	planner.map._gui_input(event)


func _button(place: Vector3, is_pressed: bool, index := MOUSE_BUTTON_LEFT) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = is_pressed
	_mouse(event, place)


func _click(place: Vector3, index := MOUSE_BUTTON_LEFT) -> void:
	_button(place, true, index)
	_button(place, false, index)
	await frames(1)


func _drag(from: Vector3, to: Vector3) -> void:
	_button(from, true)
	_mouse(InputEventMouseMotion.new(), to)
	_button(to, false)
	await frames(1)
