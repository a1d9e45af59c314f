extends Node
## Works a FlankInfiltrator from the Input Map. It adds those of its actions that the project lacks.

const Actions := preload("../player/actions.gd")
const GearControls := preload("../gear/controls.gd")
const GadgetKeys := preload("../gear/gadget_keys.gd")

## What flank_interact does: the first of these that would be accepted, with its prompt and method.
const INTERACTIONS: Dictionary[int, Array] = {
	FlankInfiltrator.ACT_TAKEDOWN: ["Take down", &"take_down"],
	FlankInfiltrator.ACT_HIDE: ["Hide the body", &"hide_body"],
	FlankInfiltrator.ACT_DRAG: ["Drag the body", &"drag_body"],
	FlankInfiltrator.ACT_TAKE_DISGUISE: ["Change clothes", &"take_disguise"],
	FlankInfiltrator.ACT_USE_DOOR: ["Door", &"use_door"],
	FlankInfiltrator.ACT_DROP: ["Drop the body", &"drop_body"],
}

@export var kit: FlankInfiltrator
@export var gadget_keys: GadgetKeys
## The takedown of flank_kill.
@export var lethal_takedown := &"knife"

@onready var _actor: FlankActor = kit.get_parent()


func _ready() -> void:
	Actions.add(&"flank_interact", KEY_X, JOY_BUTTON_X)
	Actions.add(&"flank_kill", KEY_K, JOY_BUTTON_PADDLE2)
	Actions.add(&"flank_mark", KEY_J, JOY_BUTTON_PADDLE4)
	Actions.add(&"flank_execute", KEY_Y, JOY_BUTTON_PADDLE3)
	Actions.add(&"flank_holster", KEY_L, JOY_BUTTON_START)
	Actions.add(&"flank_why", KEY_O)


func _unhandled_input(event: InputEvent) -> void:
	if not _actor.is_locally_controlled():
		return
	if event.is_action_pressed(&"flank_interact") and not _interaction().is_empty():
		(_interaction()[1] as Callable).call()
	elif event.is_action_pressed(&"flank_kill"):
		kit.take_down(lethal_takedown)
	elif event.is_action_pressed(&"flank_mark"):
		kit.mark()
	elif event.is_action_pressed(&"flank_execute"):
		kit.execute()
	elif event.is_action_pressed(&"flank_holster"):
		kit.holster(not kit.is_holstered)


## What can be done now, with the keys.
func prompt() -> String:
	if gadget_keys != null and not gadget_keys.gear.work.is_empty():
		return "%d%%" % (gadget_keys.gear.work_progress * 100.0)
	var hints := PackedStringArray()
	var interaction := _interaction()
	if not interaction.is_empty():
		hints.append("%s  %s" % [Actions.key_of(&"flank_interact"), interaction[0]])
	if kit.check(FlankInfiltrator.ACT_TAKEDOWN, lethal_takedown).is_empty():
		hints.append("%s  Kill" % Actions.key_of(&"flank_kill"))
	if kit.check(FlankInfiltrator.ACT_EXECUTE).is_empty():
		hints.append("%s  Execute" % Actions.key_of(&"flank_execute"))
	if gadget_keys != null and gadget_keys.gear.has_remote_view:
		hints.append("%s  Look away" % Actions.key_of(&"flank_gadget"))
	return "      ".join(hints)


## The prompt and the Callable of what flank_interact would do now, or an empty array.
func _interaction() -> Array:
	for act in INTERACTIONS:
		# The reader beside a door comes before the door.
		if act == FlankInfiltrator.ACT_USE_DOOR and not _work_with_gear().is_empty():
			return _work_with_gear()
		if kit.check(act).is_empty():
			return [INTERACTIONS[act][0], Callable(kit, INTERACTIONS[act][1])]
	return []


func _work_with_gear() -> Array:
	var gear := gadget_keys.gear if gadget_keys != null else null
	if gear == null:
		return []
	if gear.check(FlankGear.ACT_REVIVE).is_empty():
		return ["Revive", gear.revive]
	if gear.get_usable() != null:
		return [GearControls.prompt_for(gear, gear.get_usable()), gear.use]
	return ["Take", gear.pick_up] if gear.check(FlankGear.ACT_PICK_UP).is_empty() else []
