extends "res://tests/bench/movement.gd"
## `FlankActor` and `FlankMotor`, as a game has them: with proxies, and blocking each other.

var _actors: Array[FlankActor] = []
var _motors: Array[FlankMotor] = []


func _populate() -> void:
	add_child(FlankWorld.new())
	for i in n:
		var motor := FlankMotor.new()
		motor.radius = RADIUS
		motor.standing_height = HEIGHT
		motor.run_speed = SPEED
		motor.acceleration = ACCELERATION
		motor.gravity = GRAVITY
		var actor := FlankActor.new()
		actor.name = "Runner%d" % i
		actor.position = starts[i]
		actor.add_child(motor)
		add_child(actor)
		actor.move_input = Vector2(0, -1)
		_actors.append(actor)
		_motors.append(motor)
	_move(range(n))


func _move(turned: PackedInt32Array) -> void:
	for i in turned:
		_actors[i].look_angles = Vector2(rad_to_deg(atan2(-wishes[i].x, -wishes[i].z)), 0)


func _position_of(i: int) -> Vector3:
	return _actors[i].simulated_position


func _is_on_wall(i: int) -> bool:
	return _motors[i].is_on_wall()


func _is_on_floor(i: int) -> bool:
	return _motors[i].is_on_floor()
