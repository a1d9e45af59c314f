extends "level_case.gd"

var actor: FlankActor
var input := FlankPlayerInput.new()
var _held := []


func _ready():
	actor = soldier()
	actor.add_child(input)
	world.step(2)


func _exit_tree():
	for event in _held:
		event.set("pressed" if "pressed" in event else "axis_value", 0)
		Input.parse_input_event(event)
	Input.flush_buffered_events()


func _send(event: InputEvent, properties: Dictionary):
	for property in properties:
		event.set(property, properties[property])
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	if event is not InputEventMouseMotion:
		_held.append(event.duplicate())


func _key(code: Key, pressed: bool):
	_send(InputEventKey.new(), {"physical_keycode": code, "pressed": pressed})


func _click(button: MouseButton, pressed: bool):
	_send(InputEventMouseButton.new(), {"button_index": button, "pressed": pressed})


func _stick(device: int, axis: JoyAxis, value: float):
	_send(InputEventJoypadMotion.new(), {"device": device, "axis": axis, "axis_value": value})


func _mouse(pixels: Vector2):
	_send(InputEventMouseMotion.new(), {"screen_relative": pixels})


func test_a_click_between_two_ticks_fires_where_it_was_aimed():
	await frames(1)
	var shots := record(actor.weapon.fired)
	_click(MOUSE_BUTTON_LEFT, true)
	_click(MOUSE_BUTTON_LEFT, false)
	_mouse(Vector2(900, 0))
	near(actor.look_angles, Vector2(-90, 0), 0.001)
	world.step(30)
	equal(shots.size(), 1)
	near(shots[0].direction, Vector3.FORWARD, 0.0001)


func test_crouch_and_aim_are_held_or_toggled():
	await frames(1)
	var aim: FlankAimComponent = actor.get_node("AimComponent")
	for toggles in [false, true]:
		input.toggle_aim = toggles
		input.toggle_crouch = toggles
		for pressed in [true, false]:
			_key(KEY_C, pressed)
			_click(MOUSE_BUTTON_RIGHT, pressed)
			world.step(30)
			equal([actor.stance, aim.ads_alpha], [int(pressed or toggles), int(pressed or toggles)])


func test_a_held_crouch_ends_once_there_is_room():
	await frames(1)
	input.toggle_crouch = false
	_key(KEY_C, true)
	world.step(30)
	block(Vector3(0, 1.5, 0), Vector3(2, 0.2, 2))
	_key(KEY_C, false)
	world.step(10)
	equal(actor.stance, FlankMotor.STANCE_CROUCHED)
	_key(KEY_W, true)
	world.step(60)
	equal(actor.stance, FlankMotor.STANCE_STANDING)


func test_a_context_allows_only_its_actions():
	await frames(1)
	input.push_context(&"turret", ["flank_look"])
	_key(KEY_W, true)
	_click(MOUSE_BUTTON_LEFT, true)
	_mouse(Vector2(0, -100))
	world.step(10)
	equal([actor.position, actor.weapon.ammo, input.context], [Vector3.ZERO, 30, &"turret"])
	near(actor.look_angles.y, 10.0, 0.001)
	input.pop_context()
	world.step(10)
	check(actor.position.z < -0.2)
	equal(actor.weapon.ammo, 30, "a click from before the pop does not fire")


func test_a_chosen_gamepad_is_the_only_device():
	await frames(1)
	input.devices = FlankPlayerInput.DEVICES_GAMEPAD
	input.gamepad = 1
	_key(KEY_W, true)
	_mouse(Vector2(100, 0))
	_stick(0, JOY_AXIS_LEFT_X, 1.0)
	_stick(1, JOY_AXIS_LEFT_Y, 0.1)
	world.step()
	equal([actor.move_input, actor.look_angles], [Vector2.ZERO, Vector2.ZERO])
	_stick(1, JOY_AXIS_LEFT_Y, -1.0)
	_stick(1, JOY_AXIS_RIGHT_X, 0.575)
	await frames(30)
	equal(actor.move_input, Vector2(0, -1))
	near(actor.look_angles.x, -200 * 0.25 * 0.5, 1.0)


func test_input_lets_go_when_it_is_removed_or_the_actor_is_remote():
	await frames(1)
	_key(KEY_W, true)
	actor.controller_peer = 2
	world.step()
	equal(actor.move_input, Vector2.ZERO)
	actor.controller_peer = 1
	world.step()
	equal(actor.move_input, Vector2(0, -1))
	input.free()
	equal(actor.move_input, Vector2.ZERO)
