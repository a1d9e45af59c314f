@abstract
extends "res://tests/bench/bench.gd"
## N people walk among the boxes, between goals up to 40 m apart. This is the half that both
## sides share.

const SPEED := 3.5
const RADIUS := 0.4

var _before := PackedVector3Array()


func _size_of_one_level() -> float:
	return 2000.0


func _draw_load() -> void:
	tick = -300
	ticks = 900


func _step() -> void:
	record_frame()
	if tick == ticks - 30:
		_before = _positions().duplicate()


func _counts() -> Dictionary:
	var places := _positions()
	var metres := 0.0
	var inside := 0
	var overlaps := 0
	for i in n:
		metres += places[i].distance_to(_before[i])
		inside += int(level.boxes_near(places[i]).any(_holds.bind(places[i])))
		for j in i:
			overlaps += int(places[i].distance_to(places[j]) < 1.5 * RADIUS)
	return {
		"overlapping_pairs": overlaps,
		"mean_speed": snappedf(metres / n / (30 * DT), 0.01),
		"agents_inside_boxes": inside,
	}


@abstract func _positions() -> PackedVector3Array


func _holds(box: AABB, feet: Vector3) -> bool:
	return box.has_point(feet + Vector3.UP * 0.5)
