extends Node3D
## Draws a weapon in front of the camera: its sights, kick and reload.

const WeaponModel := preload("res://addons/flank/prefabs/weapons/weapon_model.gd")
const MuzzleFlash := preload("res://addons/flank/prefabs/effects/muzzle_flash.gd")

@export var weapon: FlankWeapon
@export var aim: FlankAimComponent

var _kick := 0.0

@onready var _model: WeaponModel = $Model
@onready var _flash: MuzzleFlash = $Model/Flash
@onready var _sight := _model.marker_position("Sight", Vector3.ZERO)


func _ready() -> void:
	_flash.position = _model.marker_position("Muzzle", Vector3.ZERO)


func _process(delta: float) -> void:
	_kick *= exp(-_model.kick_recovery * delta)
	_model.position = _model.hip_position.lerp(-_sight, smoothstep(0.0, 1.0, aim.view_alpha))
	_model.position.z += _kick * _model.kick_distance
	var reloading := weapon.state == FlankWeapon.STATE_RELOADING
	var progress := weapon.reload_progress if reloading else -1.0
	_model.show_reload(progress, weapon.definition.reload_seconds)


## Where the muzzle appears to be. The weapon is drawn small and near, to keep it out of walls.
func muzzle_position() -> Vector3:
	var camera := get_parent_node_3d()
	return camera.to_global(camera.to_local(_flash.global_position) / scale.z)


func _on_fired(_shot: FlankShot) -> void:
	_kick = 1.0
	_model.show_shot()
	_flash.flash(_model.flash_size)
