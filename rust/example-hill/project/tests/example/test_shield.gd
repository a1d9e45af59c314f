extends "res://tests/runner/case.gd"

var world: FlankWorld
var actor: FlankActor
var shield: ExampleShield


func _arm():
	world = FlankWorld.new()
	world.auto_step = false
	actor = FlankActor.new()
	shield = ExampleShield.new()
	actor.add_child(shield)
	add_child(world)
	add_child(actor)


func test_the_shield_blocks_while_it_is_up_and_says_so():
	_arm()
	var log := []
	shield.raised.connect(func(): log.append("raised"))
	shield.blocked.connect(func(amount): log.append(amount))
	shield.hold(true)
	world.step(1)
	actor.apply_damage(30.0)
	equal([actor.health, log], [100.0, ["raised", 30.0]])

	shield.hold(false)
	world.step(1)
	actor.apply_damage(30.0)
	equal([actor.health, log.size()], [70.0, 2])


func test_the_shield_is_retuned_saved_and_taken_away_with_its_node():
	_arm()
	shield.hold(true)
	world.step(10)
	shield.seconds = 0.5
	var saved := world.save_state()
	world.step(21)
	check(not shield.is_up())
	equal(world.load_state(saved), OK)
	world.step(19)
	check(shield.is_up())

	shield.free()
	actor.apply_damage(30.0)
	equal(actor.health, 70.0)


func test_tuning_that_is_wrong_is_named_and_the_actor_has_the_default():
	_arm()
	expect_error("seconds")
	shield.seconds = -1.0
	shield.hold(true)
	world.step(100)
	check(shield.is_up())


func test_the_shield_can_be_let_down_while_its_actor_is_outside_the_tree():
	_arm()
	shield.hold(true)
	world.step(1)
	remove_child(actor)
	check(shield.is_up())
	shield.hold(false)
	add_child(actor)
	world.step(1)
	check(not shield.is_up())
