@warning_ignore_start("untyped_declaration")
extends SceneTree
## Plays the tutorial's level through the Input Map. It runs in a copy of godot-project/.


func _initialize():
	var level = load("res://level.tscn").instantiate()
	root.add_child(level)
	var player = level.get_node("Player")
	await _hold("flank_forward", 90)
	await _hold("flank_cover", 3)
	await _hold("flank_aim", 40)
	var is_in_cover = player.get_node("Cover").anchor != null
	Input.action_press("flank_aim")
	for burst in 12:
		player.aim_at(level.get_node("Target").global_position + Vector3.UP * 1.3)
		await _hold("flank_fire", 4)
		await _hold("flank_aim", 20)
		Input.action_press("flank_aim")
	var found = [is_in_cover, player.weapon.definition.magazine_size, level.points >= 100]
	if found == [true, 45, true] and level.door.position.y > 2.0:
		print("starter: the target fell, and the door opened")
	else:
		push_error(
			(
				"Cover, magazine and score are %s, and the door is at %s."
				% [found, level.door.position]
			)
		)
	level.queue_free()
	await create_timer(0.5).timeout
	quit()


func _hold(action, ticks):
	await physics_frame
	Input.action_press(action)
	for tick in ticks:
		await physics_frame
	Input.action_release(action)
