extends "level_case.gd"


class Blink:
	extends FlankAbility

	func _can_activate(context):
		return &"" if context.is_on_floor() else &"in-the-air"

	func _activate(context):
		context.set_slot(&"roll", context.randi_range(1, 1000))
		context.teleport(context.position + context.look_direction * 3)
		for other in context.find_actors(context.position, 2.0):
			if context.is_hostile_to(other):
				other.apply_damage(30.0, &"shock")
		context.cue_with(&"blink", context.get_slot(&"roll"))


class Counter:
	extends FlankAbility
	var uses := 0

	func _activate(context):
		uses += 1
		context.set_attribute(&"armor", uses)


class Gambler:
	extends FlankAbility

	func _activate(context):
		context.set_attribute(&"armor", randf())


class Broken:
	extends FlankAbility

	func _tick(context):
		context.add_tag(&"before")
		context.no_such_method()


class Keeper:
	extends FlankAbility
	var kept
	var world

	func _activate(context):
		kept = context
		world.save_state()
		world.step()


class Price:
	extends FlankAbility

	func _activate(context):
		context.set_slot(&"owed", 20)

	func _end(context):
		context.apply_damage(context.get_slot(&"owed"))
		context.cue_with(&"paid", context.get_slot(&"owed"))


class Doubter:
	extends FlankAbility

	func _can_activate(context) -> StringName:
		return context.no_such_method()


class Summoner:
	extends FlankAbility
	var level

	func _activate(_context):
		level.target(Vector3.ONE)


class Poison:
	extends FlankEffect
	@export var strength := 1.0

	func _init():
		effect_name = &"poison"
		kind = KIND_PERIODIC
		period_seconds = 0.25

	func _period(context):
		context.apply_damage(strength + context.randf())


func _user_of(ability: FlankAbility) -> FlankActor:
	ability.ability_name = &"power"
	var actor := soldier()
	actor.abilities = [ability]
	world.step()
	return actor


func test_a_hook_changes_the_game_and_its_cue_plays_once_under_the_check():
	world.check_hooks = true
	var blink := Blink.new()
	blink.slots = {&"roll": 0}
	var actor := _user_of(blink)
	var victim := target(Vector3(1, 0, -3))
	var cues := record(actor.cue_raised)
	var hurts := record(victim.damaged)
	actor.activate_ability(&"power")
	world.step(2)
	near(actor.position, Vector3(0, 0, -3), 0.001)
	equal([victim.health, hurts.size(), hurts[0].source, hurts[0].type], [70, 1, actor, &"shock"])
	equal([cues.size(), cues[0].cue_name, cues[0].value], [1, &"blink", actor.get_slot(&"roll")])
	check(cues[0].value > 0)


func test_a_hook_refuses_with_a_reason_of_its_own():
	var blink := Blink.new()
	blink.costs = {&"stamina": 50}
	var actor := _user_of(blink)
	var refusals := record(actor.refused)
	actor.add_impulse(Vector3.UP * 5)
	actor.activate_ability(&"power")
	world.step()
	equal([refusals, actor.get_attribute(&"stamina")], [[[&"power", &"in-the-air"]], 100])


func test_the_check_names_a_hook_that_keeps_a_script_variable():
	expect_error('_activate of "power" does not repeat: it changes the script variable "uses"')
	world.check_hooks = true
	var actor := _user_of(Counter.new())
	actor.activate_ability(&"power")
	world.step()
	check(actor.armor > 0)


func test_the_check_names_a_hook_that_draws_a_global_random_number():
	expect_error('_activate of "power" does not repeat: two runs')
	world.check_hooks = true
	var actor := _user_of(Gambler.new())
	actor.activate_ability(&"power")
	world.step()
	equal(world.tick, 2)


func test_a_script_error_is_reported_and_the_game_goes_on():
	expect_error("no_such_method")
	var broken := Broken.new()
	broken.duration_seconds = 0.1
	var actor := _user_of(broken)
	actor.activate_ability(&"power")
	actor.move_input = Vector2(0, -1)
	world.step(30)
	check(actor.has_tag(&"before") and actor.position.z < -1)


func test_a_hook_cannot_save_step_or_keep_its_context():
	expect_error("a hook cannot give orders, preview, save")
	expect_error("step() cannot be called")
	expect_error("only during the hook")
	var keeper := Keeper.new()
	keeper.world = world
	var actor := _user_of(keeper)
	actor.activate_ability(&"power")
	world.step()
	keeper.kept.apply_damage(10)
	equal([actor.health, world.tick], [100, 2])


func test_a_load_in_a_new_scene_finds_an_effect_s_script_in_the_world():
	expect_error("list that effect in FlankWorld.effects")
	target(Vector3.ZERO).apply_effect(Poison.new())
	world.step(40)
	var saved := world.save_state()
	world.step(60)
	var later := world.state_hash()
	for is_listed in [false, true]:
		for child in get_children():
			child.free()
		_enter_tree()
		target(Vector3.ZERO)
		world.effects = [Poison.new()] if is_listed else []
		world.load_state(saved)
		world.step(60)
		equal(world.state_hash() == later, is_listed)


func test_a_slot_refuses_another_type():
	expect_error("charge is given a text, but must be a float")
	expect_error('no slot "other"')
	var actor := target(Vector3.ZERO)
	actor.slots = {&"charge": 0.5}
	actor.set_slot(&"charge", "full")
	equal([actor.get_slot(&"charge"), actor.get_slot(&"other")], [0.5, null])


func test_two_tunings_of_one_effect_keep_their_own_and_credit_their_source():
	var source := soldier()
	var victims := [target(Vector3.LEFT * 3), target(Vector3.RIGHT * 3)]
	var hurts := record(victims[1].damaged)
	for i in 2:
		var poison := Poison.new()
		poison.strength = 10.0 * i
		victims[i].apply_effect_from(poison, source)
	world.step(15)
	near(victims[0].health, 99.5, 0.5)
	near(victims[1].health, 89.5, 0.5)
	equal(hurts[0].source, source)


func test_an_ability_ends_on_the_old_life_and_when_it_is_taken_away():
	var price := Price.new()
	price.duration_seconds = 9
	price.slots = {&"owed": 0}
	var actor := _user_of(price)
	var cues := record(actor.cue_raised)
	for ending in [actor.respawn.bind(Vector3.ZERO), actor.set_abilities.bind([])]:
		equal(actor.health, 100)
		actor.activate_ability(&"power")
		world.step(2)
		ending.call()
		world.step(2)
	equal([actor.health, cues.map(func(cue): return cue.value)], [80, [20, 20]])


func test_a_can_activate_that_fails_refuses():
	expect_error("no_such_method")
	var actor := _user_of(Doubter.new())
	var refusals := record(actor.refused)
	actor.activate_ability(&"power")
	world.step()
	equal(refusals, [[&"power", &"invalid"]])


func test_the_check_names_a_hook_that_adds_an_actor_and_leaves_the_world_sound():
	expect_error("it adds, frees or retunes nodes")
	world.check_hooks = true
	var summoner := Summoner.new()
	summoner.level = self
	_user_of(summoner).activate_ability(&"power")
	world.step()
	equal(find_children("*", "FlankActor", false, false).map(func(a): return a.health), [100, 100])
