@tool
extends Node3D
## The visible body of the FlankActor above it.
##
## It puts `model` into the empty node called Model. That node can instead be any scene with a
## humanoid skeleton that is called %GeneralSkeleton, which is then used as it is.

const Acting := preload("acting.gd")
const HeldWeapon := preload("held_weapon.gd")
const Parts := preload("../player/parts.gd")
const Ragdoll := preload("ragdoll.gd")
const Retarget := preload("retarget.gd")
const WeaponSignals := preload("../player/weapon_signals.gd")

## Limits on how much faster or slower legs of another length take their strides.
const SLOWEST_STRIDE := 0.6
const FASTEST_STRIDE := 1.8

## Any rigged humanoid, as it is imported. After changing it, fit the animator's hitboxes again.
@export var model: PackedScene:
	set(value):
		if value != model:
			model = value
			_wear_model()
## How tall the model is made. With 0, one from 1 to 2 m keeps its height and any other gets 1.8 m.
@export_range(0, 5, 0.01, "suffix:m") var model_height := 0.0:
	set(value):
		if not (value >= 0.0 and value <= 10.0):
			push_error("model_height must be from 0 to 10 m, and is %s." % value)
		elif value != model_height:
			model_height = value
			_wear_model()
## The colour of the model's material called Team, for each team in turn.
@export var team_colors: Array[Color] = [
	Color(0.16, 0.5, 0.78), Color(0.85, 0.22, 0.16), Color(0.3, 0.62, 0.28), Color(0.9, 0.7, 0.15)
]:
	set(value):
		team_colors = value
		if is_node_ready() and actor != null:
			_tint()
## The colour for each disguise, by its name, in place of the team's.
@export var disguise_colors: Dictionary[StringName, Color] = {}
## Whether it stops animating while no camera sees it. Its shadow stops too.
@export var rests_unseen := false
## Draws only its shadow, for a camera that is inside it.
@export var shadow_only := false:
	set(value):
		if value != shadow_only:
			shadow_only = value
			_apply_shadow_mode()

var actor: FlankActor

var _team := -1
var _color := Color.TRANSPARENT
## The renderer reads a mesh's materials as the mesh is freed, so they have to outlive it.
var _tinted: Array[Material] = []
var _has_fallen := false
var _was_downed := false
var _acting: Acting
## The node called Model, if it came empty.
var _holder: Node3D
var _model_problem := ""
var _dodges: Dictionary[StringName, FlankRootMotion] = {}

@onready var skeleton: Skeleton3D = $Model.get_node_or_null("%GeneralSkeleton")
@onready var held_weapon: HeldWeapon = $Hand/Grip
@onready var _tree: AnimationTree = $AnimationTree
@onready var _animator: FlankAnimator = $Animator
@onready var _ragdoll: Ragdoll = $Ragdoll


func _notification(what: int) -> void:
	if what == NOTIFICATION_SCENE_INSTANTIATED and _holder == null:
		var holder := get_node_or_null(^"Model") as Node3D
		if holder != null and holder.find_children("*", "Skeleton3D", true, false).is_empty():
			_holder = holder
			_wear_model()


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	actor = Parts.actor_of(self)
	($WeaponSignals as WeaponSignals).actor = actor
	if actor != null:
		actor.died.connect(_on_died)
		actor.knocked_out.connect(_on_knocked_out)
		actor.woke_up.connect(_on_woke_up)
		actor.disguise_changed.connect(_on_disguise_changed)
		actor.respawned.connect(_on_respawned)
		actor.state_loaded.connect(_on_state_loaded)
		_match_life.call_deferred()


func _ready() -> void:
	_follow_skeleton()
	if Engine.is_editor_hint():
		_keep_model_unsaved()
		return
	_acting = Acting.new(_tree, _animator, held_weapon)
	_animator.posing.connect(_on_posing)
	held_weapon.model_changed.connect(_apply_shadow_mode)
	_apply_shadow_mode()
	if rests_unseen:
		var notifier := VisibleOnScreenNotifier3D.new()
		notifier.aabb = AABB(Vector3(-2, 0, -2), Vector3(4, 2.5, 4))
		notifier.screen_entered.connect(_set_animated.bind(true))
		notifier.screen_exited.connect(_set_animated.bind(false))
		add_child(notifier)
		_set_animated(false)


func _exit_tree() -> void:
	if actor != null:
		actor.died.disconnect(_on_died)
		actor.knocked_out.disconnect(_on_knocked_out)
		actor.woke_up.disconnect(_on_woke_up)
		actor.disguise_changed.disconnect(_on_disguise_changed)
		actor.respawned.disconnect(_on_respawned)
		actor.state_loaded.disconnect(_on_state_loaded)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray([_model_problem] if _model_problem else [])
	if is_instance_valid(_holder) and skeleton != null:
		for node in skeleton.get_children():
			if node.owner not in [null, skeleton]:
				var advice := "Add it to an inherited scene of the model, and set Model to that."
				warnings.append("%s will not be saved under the skeleton. %s" % [node.name, advice])
	return warnings


## Hops to the left (-1) or the right (1), as far as the clip's root travels. Returns false, and
## does nothing, unless the actor is alive and standing on the floor.
func dodge(side: int) -> bool:
	if actor == null or not actor.is_alive() or actor.has_tag(&"state.airborne"):
		return false
	if actor.stance != FlankMotor.STANCE_STANDING:
		return false
	var clip := &"dodge_right" if side > 0 else &"dodge_left"
	if clip not in _dodges:
		var motion := FlankRootMotion.new()
		motion.faces_back = true
		motion.track = _tree.root_motion_track
		motion.animation = _tree.get_animation(clip)
		_dodges[clip] = motion
	actor.play_root_motion(_dodges[clip])
	_tree.set(&"parameters/dodge_side/blend_amount", float(side > 0))
	_tree.set(&"parameters/dodge/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)
	return true


## A model that cannot be used leaves the last one in place.
func _wear_model() -> void:
	if not is_instance_valid(_holder) or model == null:
		return
	var retarget := Retarget.new(model, model_height)
	_model_problem = retarget.problem
	update_configuration_warnings()
	if _model_problem:
		push_warning(_model_problem)
		return
	if _has_fallen:
		_recover()
	var old := _holder.get_node_or_null(NodePath(Retarget.SKELETON_NAME))
	if old != null:
		old.free()
		# This lets go of the old skeleton.
		($Hand as BoneAttachment3D).bone_idx = -1
	var worn := retarget.scene.instantiate() as Skeleton3D
	_holder.add_child(worn)
	# The clips look for the skeleton by its unique name, from Model.
	worn.owner = _holder
	worn.unique_name_in_owner = true
	if is_node_ready():
		skeleton = worn
		_tree.clear_caches()
		_follow_skeleton()
		_color = Color.TRANSPARENT
		_team = -1
		_apply_shadow_mode()
		_match_life()


## A scene can have Model marked as editable, and would then save a second copy of the skeleton.
func _keep_model_unsaved() -> void:
	var scene := get_tree().edited_scene_root
	if is_instance_valid(_holder) and scene != null and scene.is_ancestor_of(_holder):
		scene.set_editable_instance(_holder, false)


func _follow_skeleton() -> void:
	if skeleton == null:
		return
	var hand: BoneAttachment3D = $Hand
	if hand.get_skeleton() != skeleton or hand.bone_idx != skeleton.find_bone(hand.bone_name):
		# These have it look both up again. Some release builds log an error if it has them already.
		hand.external_skeleton = hand.external_skeleton
		hand.bone_name = hand.bone_name
	var stride_rate := clampf(1.0 / skeleton.motion_scale, SLOWEST_STRIDE, FASTEST_STRIDE)
	_tree.set(&"parameters/stride/scale", stride_rate)


func _set_animated(is_animated: bool) -> void:
	for node: Node in [_tree, _animator]:
		node.process_mode = PROCESS_MODE_INHERIT if is_animated else PROCESS_MODE_DISABLED


func _tint() -> void:
	if team_colors.is_empty():
		return
	var team_color := team_colors[posmod(_team, team_colors.size())]
	var color: Color = disguise_colors.get(actor.get_worn_disguise(), team_color)
	if color == _color:
		return
	_color = color
	_tinted = []
	for part: MeshInstance3D in $Model.find_children("*", "MeshInstance3D", true, false):
		for surface: int in part.get_surface_override_material_count():
			var material := part.mesh.surface_get_material(surface) as BaseMaterial3D
			if material != null and material.resource_name == "Team":
				material = material.duplicate()
				material.albedo_color = color
				_tinted.append(material)
				part.set_surface_override_material(surface, material)


func _apply_shadow_mode() -> void:
	if not is_node_ready() or Engine.is_editor_hint():
		return
	var mode := GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	if shadow_only:
		mode = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	held_weapon.flashes = not shadow_only
	for root: Node in [$Model, held_weapon.model]:
		if root != null:
			for part: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
				part.cast_shadow = mode


func _fall(velocity: Vector3, damage: FlankDamage) -> void:
	_has_fallen = true
	_ragdoll.fall(skeleton, velocity, damage, _animator.hitbox_rig)
	_ragdoll.follow(actor)
	if held_weapon.model != null:
		_ragdoll.carry(held_weapon.global_position, held_weapon.muzzle_position())


func _recover() -> void:
	_has_fallen = false
	_ragdoll.recover()


## For a body that has just come to an actor, who may be dead already, or alive unlike its last one.
func _match_life() -> void:
	if actor != null and is_inside_tree() and _is_down() != _has_fallen:
		_on_state_loaded()


func _is_down() -> bool:
	return not actor.is_alive() or actor.is_unconscious() or actor.has_tag(&"state.downed")


func _on_posing(seconds: float) -> void:
	if actor == null:
		return
	if actor.team != _team:
		_team = actor.team
		_tint()
	if actor.has_tag(&"state.downed") != _was_downed:
		_was_downed = not _was_downed
		_match_life()
	_acting.update(actor, seconds)


func _on_knocked_out(_incident: FlankIncident) -> void:
	_on_died(null)


func _on_woke_up(_incident: FlankIncident) -> void:
	_recover()


func _on_disguise_changed(_incident: FlankIncident) -> void:
	_tint()


func _on_died(damage: FlankDamage) -> void:
	if _has_fallen:
		return
	var local: Vector2 = _animator.get_value(&"velocity")
	var velocity := actor.global_basis * Vector3(local.x, 0.0, -local.y)
	velocity.y = _animator.get_value(&"vertical_speed")
	_fall(velocity, damage)


func _on_respawned(_respawn: FlankRespawn) -> void:
	_recover()
	_tint()


func _on_state_loaded() -> void:
	if not is_node_ready():
		return
	_recover()
	_tree.set(&"parameters/dodge/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_ABORT)
	_tint()
	if _is_down():
		_fall(Vector3.ZERO, null)
