extends "res://tests/bench/calls.gd"
## A `FlankActor` with a motor.

var _actors: Array[FlankActor] = []


func _populate() -> void:
	add_child(FlankWorld.new())
	for place in places:
		var actor := FlankActor.new()
		actor.max_health = HEALTH
		actor.position = place
		actor.add_child(FlankMotor.new())
		add_child(actor)
		_actors.append(actor)


func _read() -> void:
	for actor in _actors:
		sum += actor.simulated_position


func _write() -> void:
	for actor in _actors:
		actor.move_input = Vector2.ZERO


func _damage() -> void:
	for actor in _actors:
		actor.apply_damage(DAMAGE)


func _counts() -> Dictionary:
	return {"health_left": _actors[0].health}
