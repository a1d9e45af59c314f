extends Label3D
## A number or a word that drifts up and fades, the same size on screen at any range.


func pop(words: String, at: Vector3, color: Color) -> void:
	text = words
	modulate = color
	global_position = at
	offset = Vector2(60.0, 20.0)
	var drift := offset + Vector2(randf_range(10.0, 70.0), randf_range(50.0, 110.0))
	var tween := create_tween().set_parallel()
	tween.tween_property(self, ^"offset", drift, 0.8).set_ease(Tween.EASE_OUT).set_trans(
		Tween.TRANS_CUBIC
	)
	tween.tween_property(self, ^"modulate:a", 0.0, 0.25).set_delay(0.55)
	tween.tween_property(self, ^"outline_modulate:a", 0.0, 0.25).set_delay(0.55)
	tween.chain().tween_callback(queue_free)
