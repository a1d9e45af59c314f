extends Node3D
## Holds the equipped weapon's first-person scene in front of the camera, and sways it.
##
## Any scene with a Marker3D named Muzzle will do. One whose root has weapon_model.gd also gets
## its own pose, sights, animations and sounds.

const Speaker := preload("../../sounds/speaker.gd")
const WeaponModel := preload("../weapons/weapon_model.gd")
const Mounts := preload("../weapons/mounts.gd")
const MuzzleFlash := preload("../effects/muzzle_flash.gd")

## The weapon is drawn this much smaller and nearer. It looks the same, and stays inside the
## actor's capsule, so it never pokes through a wall.
const SHRINK := 0.3
## The weapon is lowered out of sight while the actor has one of these.
const HANDS_TAGS: Array[StringName] = [
	&"state.traversal.climbing",
	&"state.traversal.vaulting",
	&"state.traversal.mantling",
	&"state.traversal.swimming",
	&"state.traversal.diving",
]
const STOW_SECONDS := 0.18
## When a blow lands, and when the weapon is back.
const BLOW_LANDS_SECONDS := 0.15
const BLOW_SECONDS := 0.4

@export var actor: FlankActor
@export var motor: FlankMotor
@export var aim: FlankAimComponent
@export var camera: Camera3D
## Shown for a weapon whose definition has no first-person scene.
@export var fallback_scene: PackedScene
## The weapon keeps this field of view, whatever the camera's is.
@export_range(30, 90, 1, "suffix:°") var weapon_fov := 56.0
@export_range(0, 2, 0.05) var sway := 1.0
@export_range(0, 2, 0.05) var bob := 1.0

var _scene: PackedScene
var _model: WeaponModel
var _weapon_id := 0
var _last_look := Vector2.ZERO
var _lag := Vector2.ZERO
var _stride := 0.0
var _pace := 0.0
var _sprint := 0.0
var _rise := 0.0
var _kick := 0.0
var _kick_target := 0.0
var _kick_side := 0.0
var _stowed := 0.0
var _was_striking := false
var _since_blow := BLOW_SECONDS

@onready var _hand: Node3D = $Hand
@onready var _flash: MuzzleFlash = $Hand/MuzzleFlash


func _process(delta: float) -> void:
	var weapon := actor.weapon
	if weapon == null or not actor.is_alive():
		hide()
		return
	_hold(weapon)
	Mounts.fit(_model, weapon.attachments)
	var reloading := weapon.state == FlankWeapon.STATE_RELOADING
	_model.show_reload(weapon.reload_progress if reloading else -1.0, _reload_seconds(weapon))
	_follow_tags(delta)
	visible = not is_scoped() and _stowed < 1.0
	if not camera.visible:
		return
	_follow_motion(delta)
	var widen := tan(deg_to_rad(camera.fov) / 2.0) / tan(deg_to_rad(weapon_fov) / 2.0)
	scale = Vector3(widen, widen, 1.0) * SHRINK
	_pose(weapon)


## True while the view is through a scope, which the HUD draws in place of the weapon.
func is_scoped() -> bool:
	return _model != null and _model.has_scope and aim.view_alpha > 0.85


## Where the muzzle appears to be in the level.
func muzzle_position() -> Vector3:
	if not visible:
		return camera.to_global(Vector3(0.0, -0.08, -0.8))
	return camera.to_global(camera.to_local(_flash.global_position) / SHRINK)


func _hold(weapon: FlankWeapon) -> void:
	if weapon.get_instance_id() != _weapon_id and _weapon_id != 0:
		Speaker.play($EquipSound)
	_weapon_id = weapon.get_instance_id()
	var scene := fallback_scene
	if weapon.definition != null and weapon.definition.first_person_scene != null:
		scene = weapon.definition.first_person_scene
	if scene == _scene:
		return
	_scene = scene
	if _model != null:
		_model.queue_free()
	var instance := scene.instantiate()
	_model = instance as WeaponModel
	if _model == null:
		_model = WeaponModel.new()
		_model.add_child(instance)
	_hand.add_child(_model)
	_flash.position = _model.marker_position("Muzzle", Vector3.FORWARD * 0.5)


func _follow_tags(delta: float) -> void:
	var needs_hands := actor.has_tag(&"state.traversal") and HANDS_TAGS.any(actor.has_tag)
	_stowed = move_toward(_stowed, float(needs_hands), delta / STOW_SECONDS)
	var is_striking := actor.has_tag(&"state.striking")
	_since_blow = 0.0 if is_striking and not _was_striking else _since_blow + delta
	_was_striking = is_striking


func _follow_motion(delta: float) -> void:
	var look := actor.look_angles
	var turn := Vector2(wrapf(look.x - _last_look.x, -180.0, 180.0), look.y - _last_look.y)
	_last_look = look
	_lag = ((_lag - turn * 0.004) * exp(-11.0 * delta)).limit_length(0.07)

	var speed := Vector2(motor.velocity.x, motor.velocity.z).length()
	var sprinting := motor.gait == FlankMotor.GAIT_SPRINT and speed > 1.0
	var blend := 1.0 - exp(-10.0 * delta)
	_pace = lerpf(_pace, minf(speed / 4.5, 1.6) if motor.is_on_floor() else 0.0, blend)
	_sprint = lerpf(_sprint, float(sprinting), blend)
	_rise = lerpf(_rise, clampf(motor.velocity.y * -0.005, -0.03, 0.03), blend)
	_stride += (1.3 + speed * 1.3) * delta
	_kick = lerpf(_kick, _kick_target, 1.0 - exp(-55.0 * delta))
	_kick_target *= exp(-_model.kick_recovery * delta)


func _pose(weapon: FlankWeapon) -> void:
	var aimed := smoothstep(0.0, 1.0, aim.view_alpha)
	var loose := lerpf(1.0, 0.1, aimed)
	var eye := _model.marker_position("Sight", Vector3(0.0, 0.1, 0.25))
	var place := _model.hip_position.lerp(-eye, aimed)
	var angles := Vector3(0.0, 0.035, 0.03) * (1.0 - aimed) + Vector3.BACK * sin(aimed * PI) * 0.1

	var step := Vector3(sin(_stride), -absf(cos(_stride)) * 0.9 + 0.5, 0.0)
	place += (step * (0.0012 + 0.009 * _pace) * bob + Vector3.UP * _rise) * loose
	angles += Vector3(_lag.y, _lag.x, _lag.x * 0.8) * sway * loose

	place += Vector3(-0.02, -0.03, 0.02) * _sprint
	angles += Vector3(-0.2, 0.6 + step.x * 0.06, 0.25) * _sprint

	if weapon.state == FlankWeapon.STATE_EQUIPPING:
		var lowered := pow(1.0 - weapon.equip_progress, 2.5)
		place += Vector3(0.03, -0.2, 0.05) * lowered
		angles += Vector3(-0.8, 0.3, 0.0) * lowered

	var stowed := smoothstep(0.0, 1.0, _stowed)
	place += Vector3(0.03, -0.35, 0.1) * stowed
	angles += Vector3(-0.8, 0.3, 0.0) * stowed

	var blow := smoothstep(0.0, BLOW_LANDS_SECONDS, _since_blow)
	blow -= smoothstep(BLOW_LANDS_SECONDS, BLOW_SECONDS, _since_blow)
	place += Vector3(-0.14, 0.05, -0.2) * blow
	angles += Vector3(0.15, 1.5, -0.5) * blow

	place.z += _kick * _model.kick_distance * lerpf(1.0, 0.55, aimed)
	var climb := _kick * deg_to_rad(_model.kick_degrees) * lerpf(1.0, 0.2, aimed)
	angles += Vector3(1.0, _kick_side * 0.25, _kick_side * 0.6) * climb
	_hand.transform = Transform3D(Basis.from_euler(angles), place)


func _reload_seconds(weapon: FlankWeapon) -> float:
	return weapon.definition.reload_seconds if weapon.definition != null else 2.0


func _on_fired(shot: FlankShot) -> void:
	if shot.weapon == null or not actor.is_locally_controlled():
		return
	_hold(shot.weapon)
	_kick_target = minf(_kick_target + 1.3, 2.0)
	_kick_side = randf_range(-1.0, 1.0)
	_sprint = 0.0
	_model.show_shot()
	_flash.flash(_model.flash_size * lerpf(1.0, 0.6, aim.view_alpha))


func _on_dry_fired(_event: FlankWeaponEvent) -> void:
	if actor.is_locally_controlled():
		Speaker.play($DrySound)
