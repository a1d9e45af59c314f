extends CanvasLayer
## Works a FlankGear from the Input Map, and shows what can be done.
##
## It adds those of its actions that the project lacks.

const Actions := preload("../player/actions.gd")
const GadgetKeys := preload("gadget_keys.gd")
const Parts := preload("../player/parts.gd")

## What flank_interact does: the first of these that would be accepted, with its prompt and method.
const INTERACTIONS: Dictionary[int, Array] = {
	FlankGear.ACT_CANCEL: ["Stop", &"cancel"],
	FlankGear.ACT_REVIVE: ["Revive", &"revive"],
	FlankGear.ACT_CUFF: ["Cuff", &"cuff"],
	FlankGear.ACT_SECURE: ["Secure the hostage", &"secure"],
	FlankGear.ACT_USE: ["Use", &"use"],
	FlankGear.ACT_PICK_UP: ["Take", &"pick_up"],
	FlankGear.ACT_SUPPRESS: ["Shout", &"suppress"],
	FlankGear.ACT_USE_DOOR: ["Door", &"use_door"],
}
## What flank_force does, likewise.
const EFFORTS: Dictionary[int, Array] = {
	FlankGear.ACT_DROP: ["Let go", &"drop_body"],
	FlankGear.ACT_KICK: ["Kick", &"kick"],
	FlankGear.ACT_DRAG: ["Drag", &"drag_body"],
}

## When empty, it is the FlankGear of the actor above.
@export var gear: FlankGear
## Whether it offers to shout, cuff and secure, and says why a press did nothing.
## Turn it off in a match, where flank_interact also works on the objective.
@export var takes_captives := true

var _seconds_to_text := 0.0
## What a game has added to flank_interact, each a Callable for the prompt and one for the act.
var _added: Array[Array] = []

@onready var _actor := Parts.actor_of(self)
@onready var _keys: GadgetKeys = $GadgetKeys
@onready var _revival: FlankRevival = Parts.find(_actor, "FlankRevival")
@onready var _progress: ProgressBar = %Progress


## What a player is offered at a usable thing.
static func prompt_for(user: FlankGear, usable: FlankUsable) -> String:
	var text := user.tr(usable.prompt)
	if user.check(FlankGear.ACT_USE) == &"missing-item":
		return user.tr("%s (needs: %s)") % [text, user.tr(usable.required_item.capitalize())]
	return user.tr("%s (hold)") % text if usable.hold_seconds > 0.0 else text


func _enter_tree() -> void:
	if gear == null:
		gear = Parts.find(Parts.actor_of(self), "FlankGear")
	($GadgetKeys as GadgetKeys).gear = gear


func _ready() -> void:
	Parts.wake_with_control(self, _actor)
	Actions.add(&"flank_interact", KEY_X, JOY_BUTTON_X)
	Actions.add(&"flank_force", KEY_K, JOY_BUTTON_PADDLE2)
	Actions.add(&"flank_drop_weapon", KEY_L, JOY_BUTTON_PADDLE3)


func _process(delta: float) -> void:
	visible = _actor.is_locally_controlled()
	set_process(visible)
	_progress.visible = not gear.work.is_empty()
	_progress.value = gear.work_progress
	_seconds_to_text -= delta
	if visible and _seconds_to_text <= 0.0:
		_seconds_to_text = 0.1
		(%Prompt as Label).text = prompt()
		(%Gadget as Label).text = _keys.caption()
		(%Panel as Control).visible = _keys.chosen() != null


func _unhandled_input(event: InputEvent) -> void:
	if not _actor.is_locally_controlled():
		return
	# With nothing to do, the request goes out all the same, so that its refusal says why.
	if event.is_action_pressed(&"flank_interact"):
		var choice := _interaction()
		if choice:
			(choice[1] as Callable).call()
		elif takes_captives:
			gear.use_door()
	elif event.is_action_pressed(&"flank_force"):
		gear.call(EFFORTS[_first(EFFORTS, FlankGear.ACT_KICK)][1])
	elif event.is_action_pressed(&"flank_drop_weapon"):
		gear.drop_weapon()


## Adds to what flank_interact does. `offer` returns the prompt while it can be done, and otherwise
## an empty text. What is added comes before the built-in acts, the latest first.
func add_interaction(offer: Callable, act: Callable) -> void:
	_added.push_front([offer, act])


## What can be done now, with the keys.
func prompt() -> String:
	if _revival != null and _revival.state == FlankRevival.STATE_BEING_REVIVED:
		return "Being revived"
	if _revival != null and _revival.state == FlankRevival.STATE_DOWNED:
		return "Bleeding out  %d" % ceili(_revival.seconds_left)
	if gear.fuse_seconds >= 0.0:
		return "%.1f" % gear.fuse_seconds
	if gear.has_remote_view:
		var keys: Array = [&"flank_gadget", &"flank_watch"].map(Actions.key_of)
		return "%s  Look away      %s  Next view" % keys
	var hints := PackedStringArray()
	var effort: Array = EFFORTS.get(_first(EFFORTS), [])
	for row: Array in [[&"flank_interact", _interaction()], [&"flank_force", effort]]:
		if row[1]:
			hints.append("%s  %s" % [Actions.key_of(row[0]), row[1][0]])
	return "      ".join(hints)


## The prompt and the Callable of what flank_interact would do now, or an empty array.
func _interaction() -> Array:
	for row in _added:
		var offer: Callable = row[0]
		var text: String = offer.call() if offer.is_valid() else ""
		if text:
			return [text, row[1]]
	var act := _first(INTERACTIONS)
	# What cannot be used yet is offered too, so that the player learns what it needs.
	var order := INTERACTIONS.keys()
	var is_its_turn := act < 0 or order.find(act) >= order.find(FlankGear.ACT_USE)
	var usable := gear.get_usable() if is_its_turn and act != FlankGear.ACT_PICK_UP else null
	if usable != null:
		return [prompt_for(gear, usable), gear.use]
	return [INTERACTIONS[act][0], Callable(gear, INTERACTIONS[act][1])] if act >= 0 else []


func _first(acts: Dictionary[int, Array], fallback := -1) -> int:
	for act in acts:
		var is_custody := act in [FlankGear.ACT_CUFF, FlankGear.ACT_SECURE, FlankGear.ACT_SUPPRESS]
		if (takes_captives or not is_custody) and gear.check(act).is_empty():
			return act
	return fallback
