extends "res://tests/nodes/level_case.gd"
## Objectives, triggers, the operation and the director, as nodes.


func test_children_are_done_in_order_and_a_load_takes_them_back():
	var player := soldier()
	var enemy := target(Vector3(0, 0, -9))
	var steps := _add(FlankObjective.new(), {kind = FlankObjective.KIND_IN_ORDER})
	var reach := _add(FlankObjective.new(), {position = Vector3(10, 0, 0)}, steps)
	var kill := _add(FlankObjective.new(), {kind = FlankObjective.KIND_ELIMINATE}, steps)
	kill.targets = [enemy.get_path()]
	var statuses := func(): return [steps, reach, kill].map(func(it): return it.status)
	var ends := record(steps.completed)
	world.step(2)
	equal(statuses.call(), [1, 1, 0])
	var saved := world.save_state()
	player.teleport(Vector3(9, 0, 0))
	world.step(2)
	equal([statuses.call(), kill.get_places().size()], [[1, 2, 1], 1])
	enemy.apply_damage(1000.0)
	world.step(2)
	equal([statuses.call(), ends.size()], [[2, 2, 2], 1])
	equal([world.load_state(saved), statuses.call()], [OK, [1, 1, 0]])


func test_a_prop_is_a_target_by_its_body_or_by_itself():
	var bodies := [block(Vector3(0, 1, -5), Vector3.ONE), block(Vector3(3, 1, -5), Vector3.ONE)]
	var props := bodies.map(func(body): return _add(FlankProp.new(), {}, body))
	var goal := _add(FlankObjective.new(), {kind = FlankObjective.KIND_ELIMINATE})
	goal.targets = [bodies[0].get_path(), props[1].get_path()]
	for prop in props:
		world.step(2)
		equal(goal.status, FlankObjective.STATUS_ACTIVE)
		prop.apply_damage(10000.0)
	world.step(2)
	equal(goal.status, FlankObjective.STATUS_DONE)


func test_a_freed_target_and_a_group_with_no_parts_are_errors_that_name_the_objective():
	var enemy := target(Vector3(0, 0, -9))
	enemy.name = "Boss"
	var kill := _add(FlankObjective.new(), {name = "Kill", kind = FlankObjective.KIND_ELIMINATE})
	kill.targets = [enemy.get_path()]
	_add(FlankObjective.new(), {name = "Rest", kind = FlankObjective.KIND_ALL, is_optional = true})
	expect_error('Rest" has no parts')
	world.step(2)
	expect_error('Kill" has lost its target')
	enemy.free()
	world.step(2)
	equal(kill.status, FlankObjective.STATUS_FAILED)


func test_a_script_counts_its_own_objective_and_sets_a_flag_for_a_trigger():
	soldier()
	var mission := _add(FlankOperation.new())
	var own := _add(FlankObjective.new(), {kind = FlankObjective.KIND_CUSTOM})
	var trigger := _add(FlankLevelTrigger.new(), {condition = FlankLevelTrigger.CONDITION_FLAG})
	trigger.flag = &"power"
	_add(FlankLevelAction.new(), {text = "[b]On[/b]"}, trigger)
	var news := [record(mission.announced), record(mission.ended)]
	own.set_progress(1, 3)
	mission.set_flag(&"power")
	world.step(2)
	equal([own.done_count, own.needed_count, trigger.times_fired], [1, 3, 1])
	equal(news[0].map(func(line): return line.text), ["[b]On[/b]"])
	own.set_progress(3, 3)
	world.step(1)
	equal(news[1].map(func(report): return report.succeeded), [true])


func test_a_cutscenes_animation_ends_the_same_when_skipped_and_is_put_back_by_a_retry():
	soldier()
	var mission := _add(FlankOperation.new())
	var crate := _add(Node3D.new(), {name = "Crate"})
	var clip := Animation.new()
	clip.length = 0.5
	clip.track_set_path(clip.add_track(Animation.TYPE_VALUE), "Crate:position:x")
	clip.track_insert_key(0, 0.0, 0.25)
	clip.track_insert_key(0, 0.5, 4.0)
	var own := _add(Camera3D.new(), {current = true})
	_add(Camera3D.new(), {name = "Crane"})
	clip.track_set_path(clip.add_track(Animation.TYPE_VALUE), "Crane:current")
	clip.value_track_set_update_mode(1, Animation.UPDATE_DISCRETE)
	clip.track_insert_key(1, 0.0, true)
	var player := _add(AnimationPlayer.new())
	player.add_animation_library(&"", AnimationLibrary.new())
	player.get_animation_library(&"").add_animation(&"intro", clip)
	var trigger := _add(FlankLevelTrigger.new(), {position = Vector3(50, 0, 0)})
	var settings := {kind = FlankLevelAction.KIND_CUTSCENE, animation_player = player}
	_add(FlankLevelAction.new(), settings, trigger).animation = &"intro"
	world.auto_step = true
	await mission.started
	for skips in [false, true]:
		trigger.fire()
		await frames(12)
		check(mission.is_in_cutscene and crate.position.x > 0.5 and crate.position.x < 3.0)
		check(not own.current)
		if skips:
			mission.skip_cutscene()
		await frames(3 if skips else 25)
		equal([mission.is_in_cutscene, crate.position.x, own.current], [false, 4.0, true])
		equal(mission.retry(), OK)
		await frames(3)
		equal([trigger.times_fired, crate.position.x, own.current], [0, 0.0, true])


func test_a_retry_returns_to_the_latest_load_and_a_restart_to_the_start():
	soldier()
	var mission := _add(FlankOperation.new())
	world.step(2)
	mission.set_flag(&"stage", 1)
	var saved := world.save_state()
	world.load_state(saved)
	world.step(2)
	mission.set_flag(&"stage", 2)
	equal([mission.retry(), mission.get_flag(&"stage")], [OK, 1])
	equal([mission.restart(), mission.get_flag(&"stage")], [OK, 0])


func test_parts_can_be_in_a_folder_and_the_check_names_a_missing_animation():
	var mission := _add(FlankOperation.new())
	var steps := _add(FlankObjective.new(), {kind = FlankObjective.KIND_IN_ORDER})
	var first := _add(FlankObjective.new(), {kind = FlankObjective.KIND_CUSTOM}, steps)
	var second := _add(FlankObjective.new(), {kind = first.kind}, _add(Node3D.new(), {}, steps))
	_add(FlankLevelAction.new(), {animation = &"intor"}, _add(FlankLevelTrigger.new()))
	first.start()
	equal([first.status, second.status], [1, 0])
	check('has the animation "intor"' in mission.check_mission()[0])


func test_a_director_makes_nodes_out_of_sight_and_tells_the_players_stress():
	var player := soldier()
	block(Vector3(0, 3, -4), Vector3(20, 6, 1))
	var entry := FlankWaveEntry.new()
	entry.scene = preload("res://addons/flank/prefabs/enemies/dog.tscn")
	var director := _add(FlankDirector.new(), {enemies = [entry], max_alive = 1})
	var spawns := record(director.enemy_spawned)
	for turn in 100:
		world.step(6 if spawns.is_empty() else 0)
	check(not world.is_line_clear(Vector3.UP, spawns[0].actor.simulated_position + Vector3.UP))
	player.apply_damage(60.0)
	world.step(12)
	near(director.get_stress(player), 0.9, 0.02)
	equal(director.pace, FlankDirector.PACE_PEAK)
	director.stop()
	equal(director.pace, FlankDirector.PACE_STOPPED)


func _add(node: Node, properties := {}, parent: Node = self) -> Node:
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	return node
