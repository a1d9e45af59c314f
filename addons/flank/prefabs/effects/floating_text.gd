extends Label3D
## A number or a word that drifts up and fades, the same size on screen at any range.

## Each one drifts another way, so that the numbers of a burst stay apart.
const HEADINGS: Array[float] = [80.0, 10.0, 45.0, -25.0]

static var _count := 0


func pop(words: String, at: Vector3, color: Color) -> void:
	text = words
	modulate = color
	global_position = at
	_count += 1
	var heading := Vector2.from_angle(deg_to_rad(HEADINGS[_count % HEADINGS.size()]))
	offset = Vector2.RIGHT * 40.0 + heading * 70.0
	var drift := offset + heading * 110.0
	var tween := create_tween().set_parallel()
	tween.tween_property(self, ^"offset", drift, 0.8).set_ease(Tween.EASE_OUT).set_trans(
		Tween.TRANS_CUBIC
	)
	tween.tween_property(self, ^"modulate:a", 0.0, 0.25).set_delay(0.55)
	tween.tween_property(self, ^"outline_modulate:a", 0.0, 0.25).set_delay(0.55)
	tween.chain().tween_callback(queue_free)
