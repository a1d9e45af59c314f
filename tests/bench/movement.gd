@abstract
extends "res://tests/bench/bench.gd"
## N capsules run among the boxes. This is the half that both sides share.
##
## Steering and counting cost more than Flank's whole step, so the clock stops for them on both
## sides. `frame_ms` is all the rest of the frame, and `move_ms` its physics callbacks.

const RADIUS := 0.4
const HEIGHT := 1.8
const SPEED := 6.0
const ACCELERATION := 50.0
const GRAVITY := 20.0

var starts := PackedVector3Array()
var positions := PackedVector3Array()
var wishes := PackedVector3Array()

var _frame_start := 0
var _metres := 0.0
var _wall_ticks := 0
var _floor_ticks := 0


## Reports when every other node has had its physics callback.
class Tail:
	extends Node

	signal reached

	func _physics_process(_delta: float) -> void:
		reached.emit()


func _init() -> void:
	process_physics_priority = -(1 << 30)
	var tail := Tail.new()
	tail.process_physics_priority = 1 << 30
	tail.reached.connect(_on_moved)
	add_child(tail)


func _size_of_one_level() -> float:
	return 100.0


func _draw_load() -> void:
	for i in n:
		starts.append(level.free_point(rng, 85.0 * level.scale) + Vector3(0, 0.05, 0))
		wishes.append(Vector3.FORWARD.rotated(Vector3.UP, rng.randf() * TAU))
	positions = starts.duplicate()


func _load_vectors() -> Dictionary[String, PackedVector3Array]:
	return {"starts": starts, "wishes": wishes}


func _step() -> void:
	if not variant.begins_with("resim"):
		record_ms("frame_ms", _frame_start)
	_count()
	var turned := _steer()
	_before_move()
	_frame_start = Time.get_ticks_usec()
	_move(turned)


func _counts() -> Dictionary:
	return {
		"mean_speed": snappedf(_metres / (n * TICKS * DT), 0.01),
		"on_wall_share": snappedf(float(_wall_ticks) / (n * TICKS), 0.001),
		"on_floor_share": snappedf(float(_floor_ticks) / (n * TICKS), 0.001),
	}


## Work of a side that is not part of the frame's time.
func _before_move() -> void:
	pass


## Does what a game's script does each tick. `turned` lists the runners whose wish changed.
@abstract func _move(turned: PackedInt32Array) -> void

@abstract func _position_of(i: int) -> Vector3

@abstract func _is_on_wall(i: int) -> bool

@abstract func _is_on_floor(i: int) -> bool


func _on_moved() -> void:
	if is_physics_processing():
		record_ms("move_ms", _frame_start)


func _count() -> void:
	for i in n:
		var now := _position_of(i)
		if tick >= 0:
			_metres += now.distance_to(positions[i])
			_wall_ticks += int(_is_on_wall(i))
			_floor_ticks += int(_is_on_floor(i))
		positions[i] = now


func _steer() -> PackedInt32Array:
	var turned := PackedInt32Array()
	for i in n:
		if positions[i].length() > 90.0 * level.scale:
			wishes[i] = (positions[i] * Vector3(-1, 0, -1)).normalized()
			turned.append(i)
		elif (tick + i * 7) % 90 == 0:
			wishes[i] = wishes[i].rotated(Vector3.UP, rng.randf_range(-2, 2))
			turned.append(i)
	return turned
