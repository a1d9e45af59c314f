extends "../tactics/top_down_camera.gd"
## The top-down camera, kept on the map. It starts at the base, and pans at the window's rim.

@export var lockstep: FlankLockstep
## With 0 the mouse does not pan.
@export_range(0, 40, 1, "suffix:px") var rim := 4.0

var _mouse := Vector2.INF


func _ready() -> void:
	super()
	lockstep.match_started.connect(_on_match_started)
	get_window().mouse_exited.connect(func() -> void: _mouse = Vector2.INF)


func _process(delta: float) -> void:
	var inner := get_viewport().get_visible_rect().grow(-rim)
	if rim > 0.0 and _mouse.is_finite():
		var push := (_mouse - _mouse.clamp(inner.position, inner.end)).sign()
		_slide(push * pan_speed * delta / maxf(Engine.time_scale, 0.001))
	super(delta)


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_mouse = (event as InputEventMouseMotion).position


## Where a point of the viewport meets the ground.
func ground_at(point: Vector2) -> Vector3:
	var from := project_ray_origin(point)
	var along := project_ray_normal(point)
	return from + along * from.y / maxf(-along.y, 0.02)


func _on_match_started(_event: FlankBattleEvent) -> void:
	bounds = Rect2(Vector2.ZERO, lockstep.map_size)
	var own := lockstep.get_units(maxi(lockstep.viewing_player, 0))
	var middle := Vector3(bounds.size.x, 0.0, bounds.size.y) / 2.0
	pivot = middle if own.is_empty() else lockstep.get_unit(own[0]).position
	_place(1.0)
