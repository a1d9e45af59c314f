extends RefCounted
## Chooses a character's clips for what its actor is doing, and puts the weapon away for them.

const HeldWeapon := preload("held_weapon.gd")
const CUP := preload("cup.tscn")

## The clip for each task of a guard. For a custom task, his verb names it.
const TASKS: Dictionary[int, StringName] = {
	FlankAppointment.TASK_SIT: &"sit", FlankAppointment.TASK_TALK: &"talk"
}
## How quickly a clip takes over or lets go, per second.
const BLEND_RATE := 6.0

var _tree: AnimationTree
var _animator: FlankAnimator
var _held_weapon: HeldWeapon
var _actor: FlankActor
var _guard: FlankGuard
var _cup: Node
var _activity := &""
var _acting := 0.0
var _hands := &""
var _unarmed := 0.0
var _pistol := 0.0


func _init(tree: AnimationTree, animator: FlankAnimator, held_weapon: HeldWeapon) -> void:
	_tree = tree
	_animator = animator
	_held_weapon = held_weapon
	held_weapon.model_changed.connect(_on_weapon_changed)
	_on_weapon_changed()


## Call it before each pose, with the time since the last.
func update(actor: FlankActor, seconds: float) -> void:
	if actor != _actor:
		_actor = actor
		var guards := actor.find_children("*", "FlankGuard", true, false)
		_guard = null if guards.is_empty() else guards[0]
	var hands: StringName = _animator.get_value(&"hands")
	var activity: StringName = _animator.get_value(&"activity")
	if not activity and is_instance_valid(_guard) and hands in [&"", &"hang", &"stroll"]:
		activity = _task()
	_play(activity, seconds)
	var is_armed := not hands and (not activity or activity == &"slide")
	_held_weapon.hold(actor.weapon if is_armed else null)
	_pose_arms(hands, seconds)


func _task() -> StringName:
	var task := _guard.task
	if task != FlankAppointment.TASK_CUSTOM:
		return TASKS.get(task, &"")
	var verb := _guard.verb
	return verb if verb == _activity or _can_play(verb) else &""


func _can_play(activity: StringName) -> bool:
	var graph := _tree.tree_root as AnimationNodeBlendTree
	if graph == null or not graph.has_node(&"activity"):
		return false
	return graph.get_node(&"activity").find_input(activity) > 0


func _play(activity: StringName, seconds: float) -> void:
	if activity != _activity:
		_activity = activity
		_show_cup(activity == &"drink")
		if activity:
			_tree.set(&"parameters/activity/transition_request", String(activity))
	var acting := move_toward(_acting, 1.0 if activity else 0.0, seconds * BLEND_RATE)
	if acting != _acting:
		_acting = acting
		_tree.set(&"parameters/acting/blend_amount", acting)
		# Otherwise the next activity would fade in from this one.
		if acting == 0.0:
			_tree.set(&"parameters/activity/transition_request", "none")
	if activity == &"climb":
		# The clip climbs a metre in a second.
		_tree.set(&"parameters/climb_pace/scale", _animator.get_value(&"vertical_speed"))


func _show_cup(is_shown: bool) -> void:
	if _cup != null:
		_cup.queue_free()
		_cup = null
	if is_shown:
		_cup = CUP.instantiate()
		_held_weapon.add_child(_cup)


func _pose_arms(hands: StringName, seconds: float) -> void:
	if hands and hands != _hands:
		_hands = hands
		_tree.set(&"parameters/hands/transition_request", String(hands))
	var unarmed := move_toward(_unarmed, 1.0 if hands else 0.0, seconds * BLEND_RATE)
	if unarmed != _unarmed:
		_unarmed = unarmed
		_tree.set(&"parameters/unarmed/blend_amount", unarmed)
	var pistol := 0.0
	if _held_weapon.is_pistol():
		pistol = 1.0 - _animator.get_value(&"sprinting")
	if pistol != _pistol:
		_pistol = pistol
		_tree.set(&"parameters/holding_pistol/blend_amount", pistol)


func _on_weapon_changed() -> void:
	_animator.holds_weapon = _held_weapon.model != null
	_animator.foregrip = _held_weapon.foregrip()
