extends "res://tests/bench/movement.gd"
## `CharacterBody3D` and `move_and_slide`. The `resim` variants also replay one body each tick.

const REPLAY := 8

var _bodies: Array[CharacterBody3D] = []
# Rings of REPLAY entries a body: the state before each tick, and that tick's input.
var _past_positions := PackedVector3Array()
var _past_velocities := PackedVector3Array()
var _past_wishes := PackedVector3Array()
var _replay_error := 0.0


func _populate() -> void:
	var capsule := CapsuleShape3D.new()
	capsule.radius = RADIUS
	capsule.height = HEIGHT
	for start in starts:
		var collider := CollisionShape3D.new()
		collider.shape = capsule
		collider.position.y = HEIGHT / 2.0
		var body := CharacterBody3D.new()
		body.collision_layer = 2
		body.collision_mask = Level.LAYER
		body.position = start
		body.add_child(collider)
		add_child(body)
		_bodies.append(body)
	_past_positions.resize(n * REPLAY)
	_past_velocities.resize(n * REPLAY)
	_past_wishes.resize(n * REPLAY)


func _before_move() -> void:
	if not variant.begins_with("resim"):
		return
	if tick >= 0:
		_replay(tick % n)
	for i in n:
		var slot := _slot(i, tick)
		_past_positions[slot] = _bodies[i].position
		_past_velocities[slot] = _bodies[i].velocity
		_past_wishes[slot] = wishes[i]


func _move(_turned: PackedInt32Array) -> void:
	for i in n:
		_move_body(_bodies[i], wishes[i])


func _position_of(i: int) -> Vector3:
	return _bodies[i].position


func _is_on_wall(i: int) -> bool:
	return _bodies[i].is_on_wall()


func _is_on_floor(i: int) -> bool:
	return _bodies[i].is_on_floor()


func _counts() -> Dictionary:
	var out := super()
	if variant.begins_with("resim"):
		out.max_replay_error_m = snappedf(_replay_error, 0.000001)
	return out


func _move_body(body: CharacterBody3D, wish: Vector3) -> void:
	var velocity := body.velocity
	var fall := 0.0 if body.is_on_floor() else velocity.y - GRAVITY * DT
	velocity.y = 0.0
	velocity = velocity.move_toward(wish * SPEED, ACCELERATION * DT)
	velocity.y = fall
	body.velocity = velocity
	body.move_and_slide()


func _replay(i: int) -> void:
	var body := _bodies[i]
	var expected := body.position
	var start := Time.get_ticks_usec()
	var oldest := _slot(i, tick)
	body.position = _past_positions[oldest]
	body.velocity = _past_velocities[oldest]
	for k in REPLAY:
		_move_body(body, _past_wishes[i * REPLAY + (tick + k) % REPLAY])
	record_ms("resim8_ms", start)
	_replay_error = maxf(_replay_error, expected.distance_to(body.position))


static func _slot(i: int, at_tick: int) -> int:
	return i * REPLAY + posmod(at_tick, REPLAY)
