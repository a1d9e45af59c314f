extends "res://tests/runner/case.gd"

const LEVEL := preload("fire_drill.tscn")
const BURNING := preload("res://scenes/range/abilities/burning.tres")

var level: Node3D
var world: FlankWorld
var runner: FlankActor


func test_a_dash_costs_stamina_and_keeps_its_direction() -> void:
	_build()
	runner.move_input = Vector2.RIGHT
	_dash(1)
	near(runner.get_attribute(&"stamina"), 60.0, 1.0)
	runner.move_input = Vector2.LEFT
	world.step(14)
	near(runner.simulated_position, Vector3(4, 0, 0), 0.3)


func test_a_dash_from_rest_goes_where_the_actor_looks() -> void:
	_build()
	runner.look_angles = Vector2(90, 60)
	_dash(15)
	near(runner.simulated_position, Vector3(-4, 0, 0), 0.3)


func test_a_dash_is_refused_while_cooling_down_when_tired_and_in_the_air() -> void:
	_build()
	_dash(30)
	equal(runner.activate_ability(&"dash"), &"cooldown")
	world.step(90)
	runner.set_attribute(&"stamina", 10.0)
	equal(runner.activate_ability(&"dash"), &"cannot-afford")
	runner.set_attribute(&"stamina", 100.0)
	runner.get_node("Motor").jump()
	world.step(5)
	var refusals := record(runner.refused)
	runner.activate_ability(&"dash")
	world.step()
	equal(refusals, [[&"dash", &"airborne"]])
	equal(runner.get_attribute(&"stamina"), 100.0)


func test_a_dash_puts_out_a_fire() -> void:
	_build()
	runner.apply_effect(BURNING)
	world.step(40)
	var health := runner.health
	check(health < 100.0)
	_dash(120)
	equal(runner.health, health)


func test_fire_spreads_to_neighbours_and_dies_out() -> void:
	_build()
	level.get_node("First").apply_effect(BURNING)
	world.step(800)
	for actor: FlankActor in level.find_children("*", "FlankActor"):
		equal(actor.health < 100.0, actor.name in ["First", "Second", "Third"], actor.name)
		check(not actor.has_tag(&"state.burning"), actor.name)


func test_fire_does_not_pass_through_a_wall() -> void:
	_build()
	var wall: Node3D = level.get_node("Floor").duplicate()
	wall.transform = Transform3D(Basis(Vector3.BACK, PI / 2), Vector3(10.65, 0, 0))
	level.add_child(wall)
	level.get_node("First").apply_effect(BURNING)
	world.step(300)
	equal(level.get_node("Second").health, 100.0)


func test_the_middle_of_a_dash_repeats() -> void:
	_build()
	runner.move_input = Vector2(0.6, 0.8)
	_dash(6)
	runner.move_input = Vector2.ZERO
	world.step()
	check(runner.has_tag(&"state.dashing"))
	_check_that_it_repeats(100)


func test_the_middle_of_a_fire_repeats() -> void:
	_build()
	level.get_node("First").apply_effect(BURNING)
	world.step(40)
	check(not level.get_node("Third").has_tag(&"state.burning"), "it has yet to spread")
	_check_that_it_repeats(500)
	check(level.get_node("Third").health < 100.0)


## A hook that the check names logs an error, which fails the test.
func test_the_check_finds_nothing_changes_nothing_and_cues_play_once() -> void:
	var hashes := []
	for checked in [false, true]:
		_build()
		world.check_hooks = checked
		var cues := record(runner.cue_raised)
		runner.apply_effect(BURNING)
		level.get_node("First").apply_effect(BURNING)
		world.step(70)
		_dash(700)
		var names := cues.map(func(cue): return cue.cue_name)
		equal(names, [&"ignited", &"flared", &"flared", &"dashed", &"extinguished"])
		hashes.append(world.state_hash())
	equal(hashes[0], hashes[1])


func test_a_cue_shows_one_scene_which_then_goes() -> void:
	_build()
	_dash(1)
	var saved := world.save_state()
	world.step(30)
	world.load_state(saved)
	world.step(30)
	equal(runner.find_children("*", "CPUParticles3D", true, false).size(), 1)
	await frames(120)
	equal(runner.get_child_count(), 1)


func _build() -> void:
	if level != null:
		level.free()
	level = LEVEL.instantiate()
	add_child(level)
	world = level.get_node("World")
	runner = level.get_node("Runner")
	world.step(5)


func _dash(ticks: int) -> void:
	equal(runner.activate_ability(&"dash"), &"")
	world.step(ticks)


func _check_that_it_repeats(ticks: int) -> void:
	var saved := world.save_state()
	var expected := _hashes(ticks)
	equal(world.load_state(saved), OK)
	check(_hashes(ticks) == expected, "in the same scene")
	_build()
	equal(world.load_state(saved), OK)
	check(_hashes(ticks) == expected, "in a new scene")


func _hashes(ticks: int) -> PackedInt64Array:
	var hashes := PackedInt64Array()
	for tick in ticks:
		world.step()
		hashes.append(world.state_hash())
	return hashes
