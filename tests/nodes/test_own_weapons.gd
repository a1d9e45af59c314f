extends "res://tests/nodes/level_case.gd"
## Weapons with hooks, blows, items and the use key.

const CHARGE_RIFLE := preload("res://scenes/range/arms/charge_rifle.tres")
const OVERHEATING_GUN := preload("res://scenes/range/arms/overheating_gun.tres")
const BEAM := preload("res://scenes/range/arms/beam.tres")


func test_a_tap_of_the_charge_rifle_is_weak_and_a_full_charge_is_strong():
	world.check_hooks = true
	var actor := _armed(CHARGE_RIFLE)
	var victim := _victim(Vector3(0, 0, -5))
	var wounds := record(victim.damaged)
	for ticks in [0, 90]:
		actor.aim_at(victim.position + Vector3.UP * 1.25)
		actor.weapon.pull_trigger()
		world.step(ticks)
		equal(actor.weapon.gauge, minf(ticks, 1.0))
		actor.weapon.release_trigger()
		world.step(90)
	equal([wounds.size(), wounds[1].amount, actor.weapon.ammo], [2, 140.0, 6])
	near(wounds[0].amount, 36.5, 0.1)


func test_the_gun_overheats_and_fires_again_once_it_has_cooled():
	var actor := _armed(OVERHEATING_GUN)
	actor.weapon.pull_trigger()
	world.step(150)
	var left := actor.weapon.ammo
	check(left < 185 and actor.weapon.gauge > 0.5)
	world.step(60)
	equal(actor.weapon.ammo, left)
	world.step(120)
	check(actor.weapon.ammo < left)


func test_the_beam_burns_one_whom_a_bullet_would_miss_but_not_through_a_wall():
	var actor := _armed(BEAM)
	var victim := _victim(Vector3(0.45, 0, -8))
	var wounds := record(victim.damaged)
	actor.aim_at(Vector3(0, 1.25, -8))
	actor.weapon.pull_trigger()
	world.step(30)
	equal([wounds.size(), wounds[0].type, wounds[0].source], [10, &"heat", actor])
	block(Vector3(0, 1.5, -4), Vector3(4, 3, 0.3))
	world.step(30)
	equal(wounds.size(), 10)


func test_weapons_and_items_are_given_and_taken_by_one_call_each():
	var actor := soldier()
	var changes := record(actor.items_changed)
	equal(actor.give_weapon(BEAM), &"")
	equal(actor.get_weapons().map(func(weapon): return weapon.definition), [null, BEAM])
	equal([actor.take_weapon(&"beam"), actor.get_weapons().size()], [&"", 1])
	equal([actor.give_item(&"gem", 3), actor.take_item(&"gem")], [&"", &""])
	equal([actor.take_item(&"gem", 5), actor.get_items()], [&"missing-item", {&"gem": 2}])
	equal(changes.map(func(event): return [event.label, event.amount]), [[&"gem", 3], [&"gem", 2]])
	expect_error("count is -1")
	equal([actor.give_item(&"gem", -1), actor.get_item_count(&"gem")], [&"invalid", 2])


func test_a_load_finds_the_script_of_a_given_weapon_that_nothing_has_kept_loaded():
	var path := "res://tests/nodes/spare_gun.tres"
	var first := _actor_in_a_world_of_its_own()
	first.give_weapon(load(path))
	var saved := first.world.save_state()
	first.get_viewport().free()
	await frames(2)
	check(not ResourceLoader.has_cached(path))
	var second := _actor_in_a_world_of_its_own()
	equal(second.world.load_state(saved), OK)
	equal(second.get_weapons()[0].definition.resource_path, path)


func test_items_are_picked_up_and_dropped():
	var items := FlankItems.new()
	items.starting_items = {&"gem": 1}
	var gear := FlankGear.new()
	var actor := actor_with([FlankMotor.new(), gear, items])
	var pickup := FlankPickup.new()
	pickup.kind = FlankPickup.KIND_ITEM
	pickup.item = &"gem"
	pickup.position = Vector3(0, 1, -1)
	add_child(pickup)
	gear.pick_up()
	world.step(2)
	equal([actor.get_item_count(&"gem"), pickup.is_available], [2, false])
	actor.drop_item(&"gem")
	world.step(2)
	equal(world.get_dropped_items().map(func(item): return item.label), [&"gem"])


func test_a_blow_signals_whom_it_has_met():
	var actor := soldier()
	var victim := _victim(Vector3(0.6, 0, -1))
	var blows := record(actor.strike_landed)
	actor.strike()
	world.step(30)
	equal([blows.map(func(event): return event.other), victim.health], [[victim], 955.0])


func test_the_use_key_offers_what_is_usable_and_what_a_game_adds():
	var gear: FlankGear = preload("res://addons/flank/prefabs/gear/kit.tscn").instantiate()
	var actor := actor_with([FlankMotor.new(), gear])
	var controls := gear.get_node("Controls")
	var usable := FlankUsable.new()
	usable.prompt = "Open"
	usable.required_item = &"red_key"
	usable.position = Vector3(0, 1.3, -1)
	add_child(usable)
	var uses := record(usable.used)
	var key := InputEventAction.new()
	key.action = &"flank_interact"
	key.pressed = true
	world.step(2)
	check(controls.prompt().ends_with("Open (needs: Red Key)"), controls.prompt())
	actor.give_item(&"red_key")
	controls._unhandled_input(key)
	world.step(2)
	equal(uses.map(func(event): return event.actor), [actor])
	usable.set_usable(false)
	equal([controls.prompt(), usable.is_usable(), gear.get_usable()], ["", false, null])
	controls.add_interaction(func(): return "Wave", actor.add_tag.bind(&"waving"))
	controls._unhandled_input(key)
	check(controls.prompt().ends_with("Wave") and actor.has_tag(&"waving"))


func _armed(weapon: FlankWeaponDefinition) -> FlankActor:
	var actor := soldier()
	equal(actor.give_weapon(weapon), &"")
	world.step(90)
	return actor


func _victim(at: Vector3) -> FlankActor:
	var victim := target(at)
	victim.team = 1
	victim.max_health = 1000.0
	victim.set_attribute(&"health", 1000.0)
	return victim


func _actor_in_a_world_of_its_own() -> FlankActor:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	var level := Node3D.new()
	var actor := FlankActor.new()
	actor.name = "Hero"
	level.add_child(FlankWorld.new())
	level.add_child(actor)
	viewport.add_child(level)
	add_child(viewport)
	return actor
