extends "look.gd"
## A gun on a tripod, which points where its actor looks and flashes when any of its weapons fires.

const MuzzleFlash := preload("../../effects/muzzle_flash.gd")
const Speaker := preload("../../../sounds/speaker.gd")
const WeaponSignals := preload("../../player/weapon_signals.gd")

const DROOP_DEGREES := -50.0
## How far a shot pushes the gun back, in metres, and how quickly it returns, in metres a second.
const KICK := 0.05
const KICK_RECOVERY := 0.5

@export_range(0, 1, 0.01, "suffix:m") var flash_size := 0.45

@onready var _tripod: Node3D = $Tripod
@onready var _head: Node3D = $Head
@onready var _gun: Node3D = $Head/Gun
@onready var _lamp: Node3D = $Head/Gun/Lamp
@onready var _flash: MuzzleFlash = $Head/Gun/Muzzle/MuzzleFlash
@onready var _stand := _tripod.global_basis


func _enter_tree() -> void:
	super()
	($WeaponSignals as WeaponSignals).actor = actor


## Where tracers start, for a ShotEffects that has this node as its `source`.
func muzzle_position() -> Vector3:
	return _flash.global_position


func _pose(delta: float) -> void:
	# The actor's node can turn with its look, and the tripod must not.
	_tripod.global_basis = _stand
	var look := actor.view_transform.basis.get_euler()
	var pitch := lerpf(look.x, deg_to_rad(DROOP_DEGREES), fallen * fallen)
	_head.global_rotation = Vector3(pitch, look.y, 0.0)
	_gun.position.z = move_toward(_gun.position.z, 0.0, KICK_RECOVERY * delta)
	_lamp.visible = fallen == 0.0


func _on_fired(_shot: FlankShot) -> void:
	_gun.position.z = KICK
	_flash.flash(flash_size)
	Speaker.play($Head/FireSound)
