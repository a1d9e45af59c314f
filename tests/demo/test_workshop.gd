extends "res://tests/runner/case.gd"

const Tour := preload("res://scenes/range/stations/workshop/tour.gd")
const RANGE := preload("res://scenes/range/range.tscn")

var level: Node3D
var player: FlankActor
var tour := Tour.new()


func test_the_tour_passes_with_hooks_checked() -> void:
	await _open()
	player.world.check_hooks = true
	await tour.visit(level.get_node("Workshop"), check)


func test_a_broken_crate_comes_back_where_it_stood() -> void:
	await _open()
	var crate: RigidBody3D = level.get_node("Workshop/TopCrate")
	var home := crate.global_position
	crate.apply_central_impulse(Vector3.BACK * 5.0 * crate.mass)
	await tour.wait(1.0)
	check(crate.global_position.distance_to(home) > 1.0)
	crate.get_node("Prop").apply_damage(1000.0)
	await tour.wait(1.0)
	check(not crate.visible)
	await tour.wait(4.0)
	check(crate.visible)
	near(crate.global_position, home, 0.05)
	check(not player.world.is_line_clear(home + Vector3.BACK, home + Vector3.FORWARD))


func test_the_warning_follows_the_fire_through_a_load() -> void:
	await _open()
	var alarm: Control = level.get_node("Player/Hint").get_node("%Alarm")
	var saved := player.world.save_state()
	await tour.stand_at(level.get_node("Workshop/FirePit").global_position)
	check(alarm.visible)
	player.world.load_state(saved)
	check(not alarm.visible)


func test_the_key_dashes_and_says_when_it_is_too_soon() -> void:
	await _open()
	var dashes := record(player.ability_activated)
	var key := InputEventKey.new()
	key.physical_keycode = KEY_CTRL
	key.pressed = true
	for press in 2:
		get_viewport().push_input(key)
		await tour.wait(0.5)
	equal(dashes.size(), 1)
	equal(player.get_node("Hud").get_node("%Notice").text, "Not ready yet")


func _open() -> void:
	level = RANGE.instantiate()
	player = level.get_node("Player")
	tour.actor = player
	add_child(level)
	add_child(tour)
	await tour.wait(0.5)
