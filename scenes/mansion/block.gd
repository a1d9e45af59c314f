@tool
extends StaticBody3D
## A solid box that stands on its origin.

@export var size := Vector3.ONE:
	set(value):
		size = value
		_update()
@export var material: Material:
	set(value):
		material = value
		_update()
## Lamps cast no shadows here, so each room has a layer that only its own lamps light.
@export_flags_3d_render var layers := 1:
	set(value):
		layers = value
		_update()

var _shape := CollisionShape3D.new()
var _look := MeshInstance3D.new()


func _init() -> void:
	_shape.shape = BoxShape3D.new()
	_look.mesh = BoxMesh.new()
	add_child(_shape, false, INTERNAL_MODE_BACK)
	_shape.add_child(_look)
	_update()


func _update() -> void:
	_shape.position.y = size.y / 2.0
	(_shape.shape as BoxShape3D).size = size
	(_look.mesh as BoxMesh).size = size
	_look.material_override = material
	_look.layers = layers
