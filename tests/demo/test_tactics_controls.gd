extends "depot_case.gd"
## The tactics interface, worked by a mouse, keys and a gamepad.

var camera: Camera3D
var interface: Node3D


func start() -> void:
	await open_in_the_yard()
	camera = level.get_node("Camera")
	interface = level.get_node("Interface")
	camera.pivot = Vector3(0, 0, 3)
	await frames(40)


func send(event: InputEvent) -> void:
	for is_pressed in [true, false]:
		event = event.duplicate()
		event.pressed = is_pressed
		get_viewport().push_input(event, true)
		await frames(1)


func mouse(at: Vector3, button: MouseButton) -> InputEventMouseButton:
	var event := InputEventMouseButton.new()
	event.position = camera.unproject_position(at)
	event.button_index = button
	return event


func key(code: Key) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = code
	await send(event)


func pad(button: JoyButton) -> void:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	await send(event)


func verdict() -> String:
	for i in 200:
		if interface.get_node("Forecast").preview != null:
			break
		await frames(1)
	return interface.get_node("Layer/Screen/Forecast/Rows/Verdict").text


func test_a_mouse_plans_fires_watches_and_reloads_the_showdown() -> void:
	await start()
	await key(KEY_SPACE)
	var verdicts := []
	for row in [
		["Scout", KEY_X, "Captain"],
		["Marksman", KEY_X, "Sergeant"],
		["Wrangler", KEY_X, "Paymaster"],
		["Charmer", KEY_NONE, "Corporal"]
	]:
		await send(mouse(who(row[0]).position + Vector3.UP, MOUSE_BUTTON_LEFT))
		await key(row[1])
		await send(mouse(who(row[2]).position + Vector3.UP, MOUSE_BUTTON_RIGHT))
		verdicts.append((await verdict()).get_slice(" ", 0))
	equal(verdicts, ["ALARM", "ALARM", "ALARM", "UNSEEN"])
	await key(KEY_F5)
	await key(KEY_ENTER)
	await wait(4.0)
	equal([level.guards_left(), alarms], [0, []])
	await key(KEY_R)
	await wait(0.1)
	equal([showdown.is_watching, level.guards_left()], [true, 4])
	await key(KEY_F9)
	await key(KEY_BACKSPACE)
	equal([showdown.active, showdown.get_orders().size()], [true, 3])


func test_a_box_selects_a_group_who_get_places_of_their_own() -> void:
	await start()
	for corner in [[Vector3(-9, 0, 6), true], [Vector3(9, 0, 9), false]]:
		var event := mouse(corner[0], MOUSE_BUTTON_LEFT)
		event.pressed = corner[1]
		get_viewport().push_input(event, true)
	await key(KEY_G)
	for i in 2:
		await send(mouse(Vector3(0, 0, 10), MOUSE_BUTTON_RIGHT))
	var orders := party.get_orders()
	equal(
		orders.map(func(move): return [move.actor.name, move.verb]),
		[["Wrangler", "sneak"], ["Charmer", "sneak"]]
	)
	near(orders[0].position.distance_to(orders[1].position), 1.1, 0.01)


func test_a_gamepad_pans_at_full_speed_in_slow_motion_and_plans_at_the_middle_of_the_screen(
) -> void:
	await start()
	await pad(JOY_BUTTON_Y)
	Input.action_press(&"flank_pan_right")
	await frames(10)
	Input.action_release(&"flank_pan_right")
	near(camera.pivot.x, camera.distance * 0.7 / 6.0, 0.9)
	camera.pivot = who("Sergeant").position
	await frames(40)
	for button in [
		JOY_BUTTON_RIGHT_SHOULDER, JOY_BUTTON_X, JOY_BUTTON_X, JOY_BUTTON_A, JOY_BUTTON_DPAD_UP
	]:
		await pad(button)
	await wait(0.5)
	equal(
		[party.focus.name, who("Sergeant").is_alive(), Engine.time_scale], ["Marksman", false, 1.0]
	)
