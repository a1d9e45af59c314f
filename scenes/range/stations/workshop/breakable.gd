extends RigidBody3D
## A body with a FlankProp that leaves debris, and comes back to where it stood.

@export var debris: PackedScene
@export_range(0, 30, 0.1, "or_greater", "suffix:s") var return_seconds := 4.0

var _broken_for := 0.0

@onready var _prop: FlankProp = $Prop
@onready var _home := global_transform


# Reads the prop, so that one which a loaded save left broken comes back too.
func _physics_process(delta: float) -> void:
	_broken_for = _broken_for + delta if _prop.is_broken() else 0.0
	if _broken_for > return_seconds:
		global_transform = _home
		linear_velocity = Vector3.ZERO
		angular_velocity = Vector3.ZERO
		_prop.repair()


func _on_prop_broken(_damage: FlankDamage) -> void:
	var pieces: Node3D = debris.instantiate()
	pieces.position = position
	add_sibling(pieces)
