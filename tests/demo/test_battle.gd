extends "res://tests/runner/case.gd"

var demo: Node
var lockstep: FlankLockstep
var view: FlankBattleView


func _ready():
	get_viewport().size = Vector2i(1280, 720)
	demo = load("res://scenes/battle/battle.tscn").instantiate()
	demo.replay_path = "user://tests/last.replay"
	add_child(demo)
	lockstep = demo.lockstep
	view = lockstep.get_node("View")


func test_each_baked_map_is_up_to_date():
	for map in demo.MAPS:
		var baker = load("res://scenes/battle/maps/%s.tscn" % map.to_lower()).instantiate()
		add_child(baker)
		var parts := func(baked):
			return [baked.terrain, baked.starts, baked.placements.map(func(one): return one.cell)]
		check(parts.call(baker.bake()) == parts.call(baker.map), map)
		baker.free()


func test_each_faction_gathers_researches_and_fights_until_one_has_won():
	var setup: FlankBattleSetup = demo.skirmish_of(0, 3)
	setup.random_seed = 1
	lockstep.start_local(setup)
	while not lockstep.is_over and lockstep.tick < 60_000:
		lockstep.step(500)
	check(lockstep.winning_team >= 0)
	for player in 3:
		var side := lockstep.get_side(player)
		check(side.gathered[0] > 1000 and side.gathered[1] > 0 and side.age == 1, side.faction)


func test_a_mouse_and_keys_select_gather_build_train_and_move():
	demo.skirmish()
	await frames(3)
	await _drag(Vector2(400, 150), Vector2(900, 520))
	var workers := lockstep.get_units(0, &"peasant")
	equal(view.selection, workers, "the box leaves the keep out")
	await _key(KEY_1, true)
	await _click(_on_screen(lockstep.get_units(-1)[0]), MOUSE_BUTTON_RIGHT)
	lockstep.step(300)
	check(lockstep.get_side(0).gathered[0] > 0)

	var keep := lockstep.get_units(0, &"keep")[0]
	await _click(_on_screen(keep))
	var card := lockstep.get_node("Interface/Screen/CommandCard")
	await _click(card.get_node("peasant").get_global_rect().get_center())
	await _key(KEY_T)
	equal(lockstep.get_unit(keep).queue, ["peasant", "peasant"])

	await _key(KEY_1)
	await _key(KEY_T)
	var camera := get_viewport().get_camera_3d()
	await _click(camera.unproject_position(lockstep.get_unit(keep).position + Vector3(7, 0, 0)))
	equal(lockstep.get_units(0, &"cottage").size(), 1)

	var minimap: Control = lockstep.get_node("Interface/Screen/Minimap")
	await _click(minimap.get_global_rect().get_center() + Vector2(0, 40), MOUSE_BUTTON_RIGHT)
	near(lockstep.get_unit(workers[0]).destinations[0], Vector3(56, 0, 79.5), 3.0)
	await _click(minimap.get_global_rect().get_center())
	near(camera.pivot, Vector3(56, 0, 56), 1.0)

	var ticks := lockstep.tick
	await _key(KEY_M)
	demo.watch_replay()
	await frames(3)
	lockstep.get_node("Interface/Screen/Timeline").slider.value = ticks
	await frames(30)
	equal(lockstep.get_units(0, &"cottage").size(), 1)


func test_the_pass_is_lost_with_no_towers_and_held_with_them():
	for builds in [false, true]:
		demo.defend()
		var towers := 0
		while not lockstep.is_over and lockstep.tick < 15_000:
			var type := &"blast_tower" if towers % 3 == 2 else &"bow_tower"
			var place := Vector3(76 - (towers >> 2) * 2, 0, [49, 55, 47, 57][towers % 4])
			if builds and not lockstep.get_product(type).refusal:
				lockstep.order_build(lockstep.get_units(0, &"mason"), type, place, true)
				towers += 1
			lockstep.step(25)
		equal(lockstep.winning_team, 0 if builds else 1, "at tick %d" % lockstep.tick)


func test_ten_thousand_meet_and_all_of_one_side_take_an_order():
	demo.clash()
	lockstep.step()
	equal(lockstep.get_units(0).size() + lockstep.get_units(1).size(), 10_000)
	await frames(1)
	await _key(KEY_TAB)
	await _key(KEY_C)
	equal(view.selection.size(), 5000)
	equal(lockstep.get_unit(view.selection[-1]).activity, FlankLockstep.ACTIVITY_HOLDING)
	var fallen := record(lockstep.unit_gone)
	lockstep.step(300)
	check(fallen.size() > 100)


func _on_screen(id: int) -> Vector2:
	return get_viewport().get_camera_3d().unproject_position(view.get_drawn_position(id))


func _button(at: Vector2, button: MouseButton, is_pressed: bool) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = at
	get_viewport().push_input(motion)
	var click := InputEventMouseButton.new()
	click.position = at
	click.button_index = button
	click.pressed = is_pressed
	get_viewport().push_input(click)


func _drag(from: Vector2, to: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	_button(from, button, true)
	_button(to, button, false)
	await frames(8)


func _click(at: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	await _drag(at, at, button)


func _key(code: Key, has_control := false) -> void:
	for is_pressed in [true, false]:
		var key := InputEventKey.new()
		key.physical_keycode = code
		key.ctrl_pressed = has_control
		key.pressed = is_pressed
		get_viewport().push_input(key)
	await frames(8)
