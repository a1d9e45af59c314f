extends Control
## A chevron over each enemy whom the player has marked.

@export var kit: FlankInfiltrator
@export var color := Color("ff3b30")

var _marked: Array[FlankActor] = []


func _process(_delta: float) -> void:
	var was_empty := _marked.is_empty()
	_marked = kit.get_marked()
	if not (was_empty and _marked.is_empty()):
		queue_redraw()


func _draw() -> void:
	var camera := get_viewport().get_camera_3d()
	for enemy: FlankActor in _marked.filter(is_instance_valid):
		var head := enemy.view_transform.origin + Vector3.UP * 0.35
		if camera != null and not camera.is_position_behind(head):
			var tip := camera.unproject_position(head)
			draw_polyline([tip + Vector2(-9, -11), tip, tip + Vector2(9, -11)], color, 4.0, true)
