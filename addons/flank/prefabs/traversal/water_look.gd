@tool
extends MeshInstance3D
## A rippling surface that fits the FlankWater above it.


func _ready() -> void:
	_fit()
	set_process(Engine.is_editor_hint())


func _process(_delta: float) -> void:
	_fit()


func _fit() -> void:
	var water := get_parent() as FlankWater
	if water != null:
		scale = Vector3(water.size.x, 1.0, water.size.z).abs().maxf(0.01)
