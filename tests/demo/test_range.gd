extends "res://tests/runner/case.gd"
## What `--autoplay` leaves out of its tour.

const Pilot := preload("res://scenes/range/pilot.gd")
const RANGE := preload("res://scenes/range/range.tscn")

var level: Node3D
var player: FlankActor
var pilot := Pilot.new()


func test_the_steep_slope_cannot_be_climbed() -> void:
	await _open()
	await pilot.stand_at(Vector3(-11.5, 0, 19), 180.0)
	await pilot.hold(&"flank_forward", 2.0)
	check(player.simulated_position.y < 0.5)


func test_the_lift_leads_onto_the_tower() -> void:
	await _open()
	var lift: Node3D = level.get_node("Course/Lift")
	await pilot.stand_at(lift.global_position + Vector3.UP * 0.4, 180.0)
	check(await pilot.until(func(): return lift.global_position.y > 4.79, 10.0))
	await pilot.hold(&"flank_forward", 0.8)
	await pilot.wait(3.0)
	near(player.simulated_position.y, 5.0, 0.05)


func test_each_floor_reports_its_surface() -> void:
	await _open()
	await pilot.stand_at(Vector3(15.8, 0, 18), -90.0)
	var steps := record(player.get_node("Motor").footstep)
	Input.action_press(&"flank_walk")
	await pilot.hold(&"flank_forward", 7.0)
	var surfaces := steps.map(func(step): return step.surface)
	for surface in [&"wood", &"metal", &"gravel", &"water", &"carpet"]:
		check(surface in surfaces, surface)


func test_all_panels_but_concrete_are_pierced() -> void:
	await _open()
	for panel in ["Wood", "Drywall", "Glass", "Concrete"]:
		var dummy: FlankActor = level.get_node("Panels/%s/Dummy" % panel)
		await pilot.stand_at(dummy.global_position + Vector3.BACK * 5.0)
		await pilot.shoot(dummy.global_position + Vector3.UP * 1.1)
		equal(dummy.health < dummy.max_health, panel != "Concrete", panel)


func test_a_moving_target_gets_up_on_its_trolley() -> void:
	await _open()
	var dummy: FlankActor = level.get_node("Lanes/Runner/Dummy")
	var seat := dummy.position
	dummy.apply_damage(1000.0)
	await pilot.wait(4.0)
	check(dummy.is_alive())
	near(dummy.position, seat, 0.01)


func test_linked_cover_is_crossed_without_leaving_it() -> void:
	await _open()
	await pilot.stand_at(Vector3(22.2, 0, -2))
	await pilot.tap(&"flank_cover")
	await pilot.hold(&"flank_right", 3.0)
	equal(player.get_node("Cover").anchor, level.get_node("Drill/HighRightAnchor"))


func test_a_lean_tilts_the_view_and_looks_down_the_yard() -> void:
	await _open()
	await pilot.stand_at(Vector3(25.8, 0, -2))
	await pilot.tap(&"flank_cover")
	await pilot.hold(&"flank_right", 1.0)
	await pilot.hold(&"flank_lean_right", 0.8)
	var camera: Camera3D = player.get_node("Camera")
	near(camera.global_rotation_degrees.z, -camera.lean_tilt, 0.1)
	var eye := camera.global_position
	check(player.world.is_line_clear(eye, eye + Vector3.FORWARD * 10.0))


func test_an_idle_drill_runs_out_and_can_be_run_again() -> void:
	await _open()
	var drill := level.get_node("Drill")
	drill.time_limit = 5.0
	var scores := record(drill.finished)
	drill.start()
	await pilot.wait(9.0)
	equal(scores, [0])
	equal(drill.targets, [])
	drill.start()
	await pilot.wait(3.5)
	equal(drill.targets.size(), 3)


func test_the_live_floor_kills_and_the_player_returns() -> void:
	await _open()
	var start := player.simulated_position
	await pilot.stand_at(level.get_node("ShockPad").global_position)
	check(await pilot.until(func(): return not player.is_alive(), 8.0))
	await pilot.wait(4.0)
	equal(player.health, player.max_health)
	near(player.simulated_position, start, 0.1)


func test_waiting_on_a_pad_raises_no_refusal() -> void:
	await _open()
	var refusals := record(player.refused)
	var served := record(level.get_node("AmmoPad").served)
	await pilot.stand_at(level.get_node("AmmoPad").global_position)
	await pilot.wait(7.0)
	equal(served.size(), 2)
	equal(refusals, [])


func test_f3_toggles_debug_drawing() -> void:
	await _open()
	var key := InputEventKey.new()
	key.physical_keycode = KEY_F3
	key.pressed = true
	get_viewport().push_input(key)
	await frames(3)
	check(player.world.debug_draw)


func test_the_squad_goes_through_its_routine_and_hurts_nobody() -> void:
	await _open()
	var rifleman: FlankActor = level.get_node("Squad/Rifleman")
	var hits := record(player.world.bullet_hit)
	var respawns := record(rifleman.respawned)
	var seen := {}
	var watch := func():
		for tag in rifleman.get_tags():
			seen[tag] = true
		return not respawns.is_empty()
	check(await pilot.until(watch, 30.0))
	for tag in ["moving", "aiming", "stance.crouched", "stance.prone", "weapon.reloading", "dead"]:
		check("state." + tag in seen, tag)
	equal(hits.map(func(hit): return hit.actor), [null, null, null])


func _open() -> void:
	level = RANGE.instantiate()
	player = level.get_node("Player")
	pilot.actor = player
	add_child(level)
	add_child(pilot)
	await pilot.wait(1.0)
