extends "stealth_case.gd"
## Base of the tests of gear.


func preset(path: String) -> Resource:
	return load("res://addons/flank/presets/%s.tres" % path)


func operator(gadgets: Array, at := Vector3.ZERO) -> FlankGear:
	var gear := FlankGear.new()
	var loadout: Array[FlankGadget] = []
	for gadget in gadgets:
		loadout.append(preset("gadgets/" + gadget) if gadget is String else gadget)
	gear.gadgets = loadout
	actor_with([FlankMotor.new(), FlankWeapon.new(), gear], at)
	world.step(2)
	return gear


func wall(z: float, properties := {}) -> FlankBreakable:
	return with(FlankBreakable.new(), properties.merged({position = Vector3(0, 0, z)}))


## Presses or releases an action, and lets some time pass.
func send(action: StringName, is_pressed: bool, seconds := 0.1) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = is_pressed
	get_viewport().push_input(event)
	await frames(roundi(seconds * 60.0))


func tap(action: StringName, seconds := 0.2) -> void:
	await send(action, true)
	await send(action, false, seconds)
