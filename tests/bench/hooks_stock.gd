extends "res://tests/bench/bench.gd"
## N nodes each charge a meter in `_physics_process`.

var _meters: Array[Meter] = []


class Meter:
	extends Node3D

	var charge := 0.0

	func _physics_process(delta: float) -> void:
		charge += delta


func _draw_load() -> void:
	level = null


func _populate() -> void:
	for i in n:
		_meters.append(Meter.new())
		add_child(_meters[i])


func _step() -> void:
	record_frame()


func _counts() -> Dictionary:
	return {"charge": snappedf(_meters[-1].charge, 0.1)}
