@abstract
extends "res://tests/bench/bench.gd"
## A script reads a property of each of N characters, writes one, and damages them. `call_ns` is the
## mean of the three. This is the half that both sides share.

const HEALTH := 1e6
const DAMAGE := 0.5

var places := PackedVector3Array()
## What was read, added up.
var sum := Vector3.ZERO


func _size_of_one_level() -> float:
	return 100.0


func _draw_load() -> void:
	for i in n:
		places.append(level.free_point(rng))


func _step() -> void:
	var total := 0.0
	var kinds: Dictionary[String, Callable] = {
		"read_ns": _read, "write_ns": _write, "damage_ns": _damage
	}
	# The clock counts microseconds, so each timing is of at least a thousand calls.
	var rounds := ceili(1000.0 / n)
	for key in kinds:
		var start := Time.get_ticks_usec()
		for i in rounds:
			kinds[key].call()
		var each := (Time.get_ticks_usec() - start) * 1000.0 / (n * rounds)
		record(key, each)
		total += each
	record("call_ns", total / kinds.size())


@abstract func _read() -> void

@abstract func _write() -> void

@abstract func _damage() -> void
