extends "res://scenes/range/pilot.gd"
## The autoplay's visit to the workshop.


## `expect` takes whether something happened, and what.
func visit(workshop: Node3D, expect: Callable) -> void:
	var pit: Node3D = workshop.get_node("FirePit")
	await stand_at(pit.global_position, 180.0)
	await wait(0.7)
	expect.call(actor.has_tag(&"state.burning"), "the fire pit sets the player alight")
	await hold(&"flank_forward", 0.5)
	var start := actor.simulated_position
	await _press(&"showcase_dash")
	await wait(0.4)
	expect.call(actor.simulated_position.distance_to(start) > 3.5, "a dash covers ground")
	expect.call(not actor.has_tag(&"state.burning"), "and puts the fire out")

	await tap(&"flank_reload")
	await until(func() -> bool: return actor.weapon.state == FlankWeapon.STATE_IDLE, 3.0)
	var crate: Node3D = workshop.get_node("TopCrate")
	var prop: FlankProp = crate.get_node("Prop")
	var home := crate.global_position
	await stand_at(Vector3(home.x, 0.0, home.z + 4.0))
	await shoot(home)
	await wait(0.4)
	expect.call(crate.global_position.distance_to(home) > 0.1, "a shot pushes a crate")
	await _break(crate)
	expect.call(prop.is_broken(), "more shots break it")

	var barrel: Node3D = workshop.get_node("Barrel")
	var farthest: FlankActor = workshop.get_node("Dummy3")
	await stand_at(Vector3(barrel.global_position.x, 0.0, home.z + 4.0))
	await _break(barrel)
	var spread := await until(farthest.has_tag.bind(&"state.burning"), 8.0)
	expect.call(spread, "a barrel's fire spreads along the dummies")
	var is_back := await until(func() -> bool: return not prop.is_broken(), 5.0)
	expect.call(is_back, "the crate comes back")


func _break(body: Node3D) -> void:
	var prop: FlankProp = body.get_node("Prop")
	for shot in 8:
		if not prop.is_broken():
			await shoot(body.global_position)
			await wait(0.4)


## Sends an event, which `Input.action_press` does not.
func _press(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	actor.get_viewport().push_input(event)
	await wait(0.03)
