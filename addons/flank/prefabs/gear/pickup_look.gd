extends Node3D
## Shows what the FlankPickup above it gives, turning slowly, with its name.

## For health, armor, ammunition and charges.
@export var scenes: Array[PackedScene] = []
## For a weapon that has no third-person scene.
@export var fallback_scene: PackedScene
## For an item.
@export var item_scene: PackedScene = preload("models/card.tscn")

@onready var _pickup: FlankPickup = get_parent()
@onready var _turntable: Node3D = $Turntable


func _ready() -> void:
	var scene := fallback_scene
	var title: String = ["Health", "Armor", "Ammo", "Gadgets", "Rifle", "", ""][_pickup.kind]
	if _pickup.kind < scenes.size():
		scene = scenes[_pickup.kind]
	elif _pickup.kind == FlankPickup.KIND_WEAPON and _pickup.weapon != null:
		title = _pickup.weapon.display_name
		if _pickup.weapon.third_person_scene != null:
			scene = _pickup.weapon.third_person_scene
	elif _pickup.kind == FlankPickup.KIND_ATTACHMENT and _pickup.attachment != null:
		title = _pickup.attachment.attachment_name.capitalize()
		scene = _pickup.attachment.scene
		_turntable.scale *= 2.0
	elif _pickup.kind == FlankPickup.KIND_ITEM:
		title = _pickup.item.capitalize()
		scene = item_scene
	($Title as Label3D).text = title
	if scene != null:
		var model := scene.instantiate()
		_turntable.add_child(model)
		var muzzle := model.find_child("Muzzle", true, false) as Node3D
		if muzzle != null:
			model.set(&"position", -_turntable.to_local(muzzle.global_position) * 0.3)


func _process(delta: float) -> void:
	_turntable.rotate_y(delta * 0.8)
