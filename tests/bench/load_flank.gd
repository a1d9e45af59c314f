extends "res://tests/bench/load_stock.gd"
## The same level with a `FlankWorld` and a player's body, until `level_ready` and a ray of Flank's
## too.

var _world: FlankWorld
var _is_prepared := false


func _is_ready() -> bool:
	return _is_prepared


func _is_hit() -> bool:
	return super() and not _world.is_line_clear(ABOVE, BELOW)


func _make_level() -> Node3D:
	var root := super()
	_world = FlankWorld.new()
	_world.level_ready.connect(func() -> void: _is_prepared = true)
	root.add_child(_world)
	var actor := FlankActor.new()
	actor.position = ABOVE
	actor.add_child(FlankMotor.new())
	root.add_child(actor)
	return root
