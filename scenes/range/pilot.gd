extends Node
## Plays an actor through the Input Map, as a person at the keyboard would.

var actor: FlankActor
## How many seconds `insist` waits.
var patience := 120.0


func _exit_tree() -> void:
	for action: StringName in InputMap.get_actions():
		if action.begins_with("flank_"):
			Input.action_release(action)


## Waits for game time, which may run slower or faster than the clock.
func wait(seconds: float) -> void:
	for tick: int in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## Waits until `condition` holds, and returns false if it still does not after `seconds`.
func until(condition: Callable, seconds: float) -> bool:
	for tick: int in ceili(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return condition.call()


## Prints `what` once `condition` holds. If that takes too long, it logs an error and quits.
func insist(what: String, condition: Callable) -> void:
	if await until(condition, patience):
		print("autoplay: ", what)
	else:
		push_error("autoplay: expected that ", what)
		get_tree().quit(1)


func hold(action: StringName, seconds: float) -> void:
	Input.action_press(action)
	await wait(seconds)
	Input.action_release(action)


func tap(action: StringName) -> void:
	await hold(action, 0.03)
	await wait(0.03)


## Taps an action as an event, for scripts that read it in `_unhandled_input`.
func press(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)
	await wait(0.06)


## Turns toward putting a camera's crosshair on `point`. The camera moves too, so repeat it.
func look_through(camera: Camera3D, point: Vector3) -> void:
	actor.aim_at(point + actor.eye_transform.origin - camera.global_position)


func stand_at(place: Vector3, yaw := 0.0) -> void:
	actor.teleport(place + Vector3.UP * 0.02)
	actor.look_angles = Vector2(yaw, 0.0)
	await wait(0.15)


## Draws the weapon in `slot`, from 1.
func draw(slot: int) -> void:
	await tap("flank_weapon_%d" % slot)
	await until(func() -> bool: return actor.weapon.state == FlankWeapon.STATE_IDLE, 2.0)


func shoot(point: Vector3, seconds := 0.03) -> void:
	actor.aim_at(point)
	await wait(0.05)
	await hold(&"flank_fire", seconds)
	await wait(0.05)
