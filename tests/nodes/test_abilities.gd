extends "level_case.gd"


func _dash() -> FlankAbility:
	var dash := FlankAbility.new()
	dash.ability_name = &"dash"
	dash.costs = {&"stamina": 40.0}
	dash.cooldown_seconds = 1.0
	dash.duration_seconds = 0.5
	dash.granted_tags = ["state.dash.forward", ""]
	dash.effects = [
		effect(FlankEffect.KIND_TIMED, &"move_speed", FlankModifier.OPERATION_MULTIPLY, 2), null
	]
	return dash


func test_an_ability_costs_cools_down_and_changes_the_game():
	var actor := soldier()
	world.step()
	actor.abilities.append(_dash())
	var used := record(actor.ability_activated)
	actor.move_input = Vector2(0, -1)
	equal(actor.activate_ability(&"dash"), &"")
	world.step()
	near(actor.get_attribute(&"stamina"), 60.0, 1.0)
	world.step(20)
	near(actor.get_node("Motor").velocity.z, -9.2, 0.01)
	equal([used.size(), used[0].ability_name, actor.has_tag(&"state.dash")], [1, &"dash", true])
	equal(actor.activate_ability(&"dash"), &"cooldown")
	near(actor.get_cooldown(&"dash"), 0.67, 0.02)
	equal(actor.activate_ability(&"fly"), &"unknown-ability")


func test_an_actor_without_the_genre_is_refused():
	var actor := soldier()
	actor.genres = ["stealth"]
	var refusals := record(actor.refused)
	actor.weapon.pull_trigger()
	world.step(5)
	equal([refusals, actor.weapon.ammo], [[[&"fire", &"wrong-genre"]], 30])
	check(actor.has_attribute(&"noise") and not actor.has_attribute(&"stamina"))


func test_an_ability_named_like_an_action_sets_its_terms():
	var terms := FlankAbility.new()
	terms.ability_name = &"jump"
	terms.blocking_tags = ["status"]
	var actor := soldier()
	actor.abilities = [terms]
	var refusals := record(actor.refused)
	actor.add_tag(&"status.rooted")
	world.step(2)
	actor.get_node("Motor").jump()
	world.step(5)
	equal(refusals, [[&"jump", &"blocked-by-tag"]])
	actor.remove_tag(&"status.rooted")
	actor.get_node("Motor").jump()
	world.step(5)
	check("state.airborne" in actor.get_tags())


func test_effects_burn_heal_and_end():
	var actor := target(Vector3.ZERO)
	var hurts := record(actor.damaged)
	var burn := effect(FlankEffect.KIND_PERIODIC, &"health", FlankModifier.OPERATION_ADD, -10)
	burn.stacking = FlankEffect.STACKING_IGNORE
	equal([actor.apply_effect(burn), actor.apply_effect(burn)], [&"", &"already-active"])
	world.step(125)
	actor.remove_effect(&"effect")
	world.step(125)
	equal([actor.health, hurts.size(), hurts[0].type], [80.0, 2, &"effect"])
	actor.apply_effect(effect(FlankEffect.KIND_INSTANT, &"health", FlankModifier.OPERATION_ADD, 50))
	equal(actor.health, 100.0)


func test_a_game_adds_an_attribute():
	var mana := FlankAttribute.new()
	mana.attribute_name = &"mana"
	mana.initial = 30
	mana.maximum = 50
	var actor := target(Vector3.ZERO)
	actor.attributes = [mana]
	equal(actor.get_attribute(&"mana"), 30.0)
	actor.set_attribute(&"mana", 80)
	equal([actor.get_attribute(&"mana"), actor.get_attribute_maximum(&"mana")], [50.0, 50.0])


func test_adding_to_an_attribute_leaves_a_timed_bonus_timed():
	var actor := target(Vector3.ZERO)
	actor.apply_effect(effect(FlankEffect.KIND_TIMED, &"armor", FlankModifier.OPERATION_ADD, 10))
	actor.armor += 1
	equal(actor.armor, 11.0)
	world.step(310)
	equal(actor.armor, 1.0)


func test_plain_lists_are_taken_and_a_request_follows_its_ability():
	expect_error("an entry of abilities")
	var actor = soldier()
	var other = FlankAbility.new()
	other.ability_name = &"other"
	other.costs = {"health": 5}
	actor.abilities = [other, _dash()]
	actor.abilities = [7]
	actor.activate_ability(&"other")
	actor.abilities.reverse()
	world.step()
	equal([actor.health, actor.has_tag(&"state.dash")], [95.0, false])
