extends Node3D
## Shows a weapon's third-person scene here, and flashes at its Marker3D named Muzzle.
##
## A Marker3D named Foregrip says where the left wrist goes.

signal model_changed

const Speaker := preload("../../sounds/speaker.gd")
const Mounts := preload("../weapons/mounts.gd")
const MuzzleFlash := preload("../effects/muzzle_flash.gd")

## Where the left wrist goes on a weapon that has no Foregrip.
const RIFLE_FOREGRIP := Vector3(-0.055, -0.06, -0.2)
const PISTOL_FOREGRIP := Vector3(-0.055, -0.115, 0.085)

## Shown for a weapon whose definition has no third-person scene.
@export var fallback_scene: PackedScene
## A weapon whose muzzle is nearer than this to its origin is held as a pistol.
@export_range(0, 1, 0.01, "suffix:m") var pistol_length := 0.3
@export_range(0, 1, 0.01, "suffix:m") var flash_size := 0.4
## Whether a shot plays the AudioStreamPlayer3D named FireSound in the weapon's scene.
@export var sounds := false

var flashes := true
## The instance of the weapon's scene, or null.
var model: Node

var _scene: PackedScene

@onready var _flash: MuzzleFlash = $MuzzleFlash


## Null empties the hand.
func hold(weapon: FlankWeapon) -> void:
	var scene := fallback_scene if weapon != null else null
	if weapon != null and weapon.definition != null:
		if weapon.definition.third_person_scene != null:
			scene = weapon.definition.third_person_scene
	if scene != _scene:
		_replace_model(scene)
	if weapon != null and Mounts.fit(model as Node3D, weapon.attachments):
		model_changed.emit()


func _replace_model(scene: PackedScene) -> void:
	_scene = scene
	if model != null:
		model.queue_free()
		model = null
	if scene != null:
		model = scene.instantiate()
		add_child(model)
		var muzzle := model.find_child("Muzzle", true, false) as Node3D
		_flash.position = to_local(muzzle.global_position) if muzzle else Vector3.FORWARD * 0.5
	model_changed.emit()


func is_pistol() -> bool:
	return model != null and _flash.position.length() < pistol_length


## Where the left wrist goes, in this node's space.
func foregrip() -> Vector3:
	var marker := model.find_child("Foregrip", true, false) as Node3D if model != null else null
	if marker != null:
		return to_local(marker.global_position)
	return PISTOL_FOREGRIP if is_pistol() else RIFLE_FOREGRIP


func muzzle_position() -> Vector3:
	return _flash.global_position


func _on_fired(shot: FlankShot) -> void:
	hold(shot.weapon)
	if flashes:
		_flash.flash(flash_size)
	if sounds and model != null:
		Speaker.play(model.get_node_or_null(^"FireSound"))
