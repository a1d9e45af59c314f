extends "level_case.gd"
## Calls from threads other than the main one.


func _on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	# Godot loads some resources with the main thread's help.
	while thread.is_alive():
		await get_tree().process_frame
	return thread.wait_to_finish()


func test_a_call_on_a_running_game_is_refused_and_changes_nothing():
	var actor := soldier()
	world.step(2)
	var before := world.state_hash()
	var saved := world.save_state()
	for method in ["apply_damage", "set_team", "get_health", "step", "load_state", "is_line_clear"]:
		expect_error(method + " works only on the main thread")
	var answers = await _on_thread(
		func():
			actor.apply_damage(30.0)
			actor.team = 4
			world.step(5)
			return [
				actor.health,
				world.load_state(saved),
				world.is_line_clear(Vector3.UP, Vector3.UP * 2)
			]
	)
	equal(answers, [0.0, ERR_UNAVAILABLE, false])
	equal([world.state_hash(), actor.team], [before, 0])


func test_a_deferred_call_from_a_thread_works():
	var actor := soldier()
	await _on_thread(func(): actor.apply_damage.call_deferred(30.0))
	await frames(1)
	equal(actor.health, 70.0)


func test_scenes_and_resources_are_made_on_a_thread_and_then_played():
	var guard: FlankActor = await _on_thread(
		func():
			var scene: PackedScene = ResourceLoader.load(
				"res://addons/flank/prefabs/guard.tscn", "", ResourceLoader.CACHE_MODE_IGNORE
			)
			var made: FlankActor = scene.instantiate()
			var tuning := FlankWeaponDefinition.new()
			tuning.magazine_size = 7
			made.max_health = 250.0
			made.find_children("*", "FlankWeapon")[0].definition = tuning
			return made
	)
	add_child(guard)
	world.step(2)
	equal([guard.health, guard.weapon.ammo], [250.0, 7])


func test_a_thread_that_keeps_reading_does_not_disturb_the_main_one():
	expect_error("works only on the main thread")
	var actor := soldier()
	var thread := Thread.new()
	thread.start(func(): return range(300).map(func(_i): return actor.health).max())
	var writes := 0
	while thread.is_alive() or writes == 0:
		writes += 1
		actor.view_offset = Vector3.UP * (writes % 2)
	equal([thread.wait_to_finish(), actor.health], [0.0, 100.0])
