extends Node
## Chooses and uses the gadgets of a FlankGear. It adds those of its actions that the project lacks.
##
## One that is thrown shows its arc while flank_gadget is held, cooks meanwhile if it has a fuse,
## and leaves the hand on release.

const Actions := preload("../player/actions.gd")
const Parts := preload("../player/parts.gd")

@export var gear: FlankGear

var _index := 0
var _is_winding_up := false
var _was_cooking := false

@onready var _actor := Parts.actor_of(self)
@onready var _arc: MultiMesh = ($Arc as MultiMeshInstance3D).multimesh.duplicate()


func _enter_tree() -> void:
	$Sight.set(&"gear", gear)


func _ready() -> void:
	($Arc as MultiMeshInstance3D).multimesh = _arc
	Actions.add(&"flank_gadget", KEY_G, JOY_BUTTON_DPAD_RIGHT)
	Actions.add(&"flank_next_gadget", KEY_N, JOY_BUTTON_DPAD_LEFT)
	Actions.add(&"flank_watch", KEY_U, JOY_BUTTON_MISC1)


# A release during a pause is not delivered.
func _notification(what: int) -> void:
	if (
		what == NOTIFICATION_UNPAUSED
		and _is_winding_up
		and not Input.is_action_pressed(&"flank_gadget")
	):
		_release()


func _process(_delta: float) -> void:
	set_process(_is_winding_up)
	# One that went off in the hand is not followed by another.
	if _was_cooking and gear.fuse_seconds < 0.0:
		_is_winding_up = false
	_was_cooking = gear.fuse_seconds >= 0.0
	var points := PackedVector3Array()
	if _is_winding_up and chosen() != null:
		points = gear.get_throw_preview(chosen().gadget_name).slice(1)
	if _arc.instance_count != points.size():
		_arc.instance_count = points.size()
	for i in points.size():
		_arc.set_instance_transform(i, Transform3D(Basis.IDENTITY, points[i]))


func _unhandled_input(event: InputEvent) -> void:
	if not _actor.is_locally_controlled():
		return
	if event.is_action_pressed(&"flank_watch"):
		gear.watch()
	elif chosen() == null:
		return
	elif event.is_action_pressed(&"flank_next_gadget") and not _is_winding_up:
		_index += -1 if event is InputEventKey and (event as InputEventKey).shift_pressed else 1
	elif event.is_action_pressed(&"flank_gadget"):
		_press(chosen())
	elif event.is_action_released(&"flank_gadget"):
		_release()


## The gadget that flank_gadget uses, or null.
func chosen() -> FlankGadget:
	var gadgets := gear.gadgets.filter(is_instance_valid)
	return gadgets[posmod(_index, gadgets.size())] if gadgets else null


## Its key, its name and its charges.
func caption() -> String:
	if chosen() == null:
		return ""
	var title := chosen().gadget_name
	return (
		"%s  %s  %d"
		% [Actions.key_of(&"flank_gadget"), title.capitalize(), gear.get_charges(title)]
	)


func _press(gadget: FlankGadget) -> void:
	var is_thrown := gadget.delivery in [FlankGadget.DELIVERY_THROW, FlankGadget.DELIVERY_STICK]
	var is_ready := gear.check(FlankGear.ACT_GADGET, gadget.gadget_name).is_empty()
	_is_winding_up = is_thrown and is_ready and not gear.has_remote_view
	_was_cooking = false
	set_process(true)
	if not _is_winding_up:
		gear.use_gadget(gadget.gadget_name)
	elif gadget.activation == FlankGadget.ACTIVATION_FUSE:
		gear.cook(gadget.gadget_name)


func _release() -> void:
	if _is_winding_up and chosen() != null:
		gear.use_gadget(chosen().gadget_name)
	_is_winding_up = false
