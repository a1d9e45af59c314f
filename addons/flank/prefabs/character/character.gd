extends Node3D
## The visible body of the FlankActor above it.
##
## Model can be any scene with a humanoid skeleton that is called %GeneralSkeleton.

const HeldWeapon := preload("held_weapon.gd")
const Ragdoll := preload("ragdoll.gd")
const WeaponSignals := preload("../player/weapon_signals.gd")

## The colour of the model's material called Team, for each team in turn.
@export var team_colors: Array[Color] = [
	Color(0.16, 0.5, 0.78), Color(0.85, 0.22, 0.16), Color(0.3, 0.62, 0.28), Color(0.9, 0.7, 0.15)
]
## Draws only its shadow, for a camera that is inside it.
@export var shadow_only := false:
	set(value):
		if value != shadow_only:
			shadow_only = value
			_apply_shadow_mode()

var actor: FlankActor

var _team := -1
var _has_fallen := false
var _dodges: Dictionary[StringName, FlankRootMotion] = {}

@onready var skeleton: Skeleton3D = $Model.get_node("%GeneralSkeleton")
@onready var held_weapon: HeldWeapon = $Hand/Grip
@onready var _tree: AnimationTree = $AnimationTree
@onready var _animator: FlankAnimator = $Animator
@onready var _ragdoll: Ragdoll = $Ragdoll


func _enter_tree() -> void:
	var node := get_parent()
	while node != null and node is not FlankActor:
		node = node.get_parent()
	actor = node as FlankActor
	($WeaponSignals as WeaponSignals).actor = actor
	if actor != null:
		actor.died.connect(_on_died)
		actor.respawned.connect(_on_respawned)
		actor.state_loaded.connect(_on_state_loaded)
		_match_life.call_deferred()


func _ready() -> void:
	held_weapon.model_changed.connect(_apply_shadow_mode)
	_apply_shadow_mode()


func _exit_tree() -> void:
	if actor != null:
		actor.died.disconnect(_on_died)
		actor.respawned.disconnect(_on_respawned)
		actor.state_loaded.disconnect(_on_state_loaded)


func _process(_delta: float) -> void:
	if actor == null:
		return
	if actor.team != _team:
		_team = actor.team
		_tint()
	held_weapon.hold(actor.weapon)
	var sprinting: float = _animator.get_value(&"sprinting")
	var pistol := 1.0 - sprinting if held_weapon.is_pistol() else 0.0
	_tree.set(&"parameters/holding_pistol/blend_amount", pistol)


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


func _tint() -> void:
	if team_colors.is_empty():
		return
	for part: MeshInstance3D in $Model.find_children("*", "MeshInstance3D", true, false):
		for surface: int in part.get_surface_override_material_count():
			var material := part.mesh.surface_get_material(surface) as BaseMaterial3D
			if material != null and material.resource_name == "Team":
				material = material.duplicate()
				material.albedo_color = team_colors[posmod(_team, team_colors.size())]
				part.set_surface_override_material(surface, material)


func _apply_shadow_mode() -> void:
	if not is_node_ready():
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
	_ragdoll.fall(skeleton, velocity, damage)
	if held_weapon.model != null:
		_ragdoll.carry(held_weapon.global_position, held_weapon.muzzle_position())


func _recover() -> void:
	_has_fallen = false
	_ragdoll.recover()


## For a body that has just come to an actor, who may be dead already, or alive unlike its last one.
func _match_life() -> void:
	if actor != null and is_inside_tree() and actor.is_alive() == _has_fallen:
		_on_state_loaded()


func _on_died(damage: FlankDamage) -> void:
	var local: Vector2 = _animator.get_value(&"velocity")
	var velocity := actor.global_basis * Vector3(local.x, 0.0, -local.y)
	velocity.y = _animator.get_value(&"vertical_speed")
	_fall(velocity, damage)


func _on_respawned(_respawn: FlankRespawn) -> void:
	_recover()


func _on_state_loaded() -> void:
	_recover()
	_tree.set(&"parameters/dodge/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_ABORT)
	if not actor.is_alive():
		_fall(Vector3.ZERO, null)
