extends CanvasLayer
## What gadgets do to a player's view: a lens, the enemies whom they reveal, and a flash.

const Parts := preload("../../prefabs/player/parts.gd")

@export var gear: FlankGear
@export var revealed_color := Color("ff3b30")

var _revealed: Array[FlankActor] = []

@onready var _actor := Parts.actor_of(self)
@onready var _marks: Control = $Marks
@onready var _glare: ColorRect = $Glare


func _ready() -> void:
	Parts.wake_with_control(self, _actor)


func _process(_delta: float) -> void:
	set_process(_actor.is_locally_controlled())
	visible = is_processing() and _actor.world != null
	if not visible:
		return
	($Lens as Control).visible = gear.has_remote_view
	_glare.color.a = gear.blindness
	_glare.visible = _glare.color.a > 0.0
	var had_marks := not _revealed.is_empty()
	_revealed = _actor.world.get_revealed(_actor.team)
	if had_marks or not _revealed.is_empty():
		_marks.queue_redraw()


func _on_marks_draw() -> void:
	var camera := get_viewport().get_camera_3d()
	for enemy: FlankActor in _revealed.filter(is_instance_valid):
		var chest := enemy.view_transform.origin + Vector3.DOWN * 0.4
		if camera != null and not camera.is_position_behind(chest):
			var middle := camera.unproject_position(chest)
			_marks.draw_circle(middle, 4.0, revealed_color)
			_marks.draw_circle(middle, 13.0, revealed_color, false, 2.0, true)
