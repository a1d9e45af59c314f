extends "res://tests/runner/case.gd"

const Pilot := preload("res://scenes/range/pilot.gd")
const YARD := preload("res://scenes/own_controller/yard.tscn")

var yard: Node3D
var body: CharacterBody3D
var actor: FlankActor
var camera: Camera3D
var pilot: Pilot


func test_the_plain_controller_knows_nothing_of_flank_and_keeps_its_script() -> void:
	await _open()
	equal(body.get_script().resource_path, "res://scenes/own_controller/controller.gd")
	for file in ["controller.gd", "controller.tscn"]:
		var text := FileAccess.get_file_as_string("res://scenes/own_controller/" + file)
		check("CharacterBody3D" in text and not text.containsn("flank"), file)


func test_the_actor_follows_the_body_and_no_key_is_refused() -> void:
	await _open()
	var refusals := record(actor.refused)
	var start := body.position
	await pilot.hold(&"move_right", 1.0)
	await pilot.wait(0.1)
	near(body.position, start + Vector3.RIGHT * 5.0, 0.2)
	near(actor.simulated_position, body.position, 0.01)
	# The keys that move the body are Flank's too.
	for action in [&"flank_right", &"flank_jump", &"flank_sprint", &"flank_crouch", &"flank_prone"]:
		await pilot.hold(action, 0.5)
		near(actor.eye_transform.origin, camera.global_position, 0.02, action)
	equal(refusals, [])


func test_a_shot_lands_where_the_controller_looks() -> void:
	await _open()
	var target: FlankActor = yard.get_node("Target")
	var hits := record(target.damaged)
	var way := target.position + Vector3.UP * 1.65 - camera.global_position
	body.turn(Vector2(atan2(-way.x, -way.z), asin(way.normalized().y)))
	Input.action_press(&"flank_aim")
	await pilot.wait(0.5)
	await pilot.tap(&"flank_fire")
	equal(hits.map(func(hit): return [hit.source, hit.zone]), [[actor, FlankHitbox.ZONE_HEAD]])
	equal(body.get_node("Readout/Ammo").text, "29 / 120")


func test_aiming_zooms_the_view() -> void:
	await _open()
	var hip := camera.fov
	await pilot.hold(&"flank_aim", 0.5)
	check(camera.fov < hip - 5.0)
	await pilot.wait(0.5)
	near(camera.fov, hip, 0.01)


func test_recoil_lifts_the_view_and_lets_it_return() -> void:
	await _open()
	await pilot.hold(&"flank_fire", 0.8)
	check(camera.global_rotation_degrees.x > 2.0)
	equal(body.get_node("Head").rotation.x, 0.0)
	await pilot.wait(2.0)
	near(camera.global_rotation_degrees.x, 0.0, 0.1)


func test_lowering_the_head_crouches_the_actor() -> void:
	await _open()
	body.get_node("Head").position.y = 1.05
	await pilot.wait(0.6)
	near(actor.eye_transform.origin, camera.global_position, 0.02)


func test_the_gate_notices_an_actor_with_a_motor_and_one_under_a_body() -> void:
	await _open()
	var entered := record(yard.get_node("Gate").actor_entered)
	await pilot.wait(5.0)
	equal(entered, [yard.get_node("Walker")])
	await pilot.hold(&"move_forward", 2.2)
	equal(entered, [yard.get_node("Walker"), actor])


func test_the_walker_gets_up_and_walks_on() -> void:
	await _open()
	var walker: FlankActor = yard.get_node("Walker")
	var entered := record(yard.get_node("Gate").actor_entered)
	walker.apply_damage(1000.0)
	await pilot.wait(9.0)
	equal(entered, [walker])


func test_the_launcher_leads_here() -> void:
	var launcher: Node = load("res://scenes/launcher/launcher.tscn").instantiate()
	var pressed: Signal = launcher.get_node("%OwnController").pressed
	var opens: Callable = pressed.get_connections()[0].callable
	equal(opens.get_bound_arguments(), [YARD.resource_path])
	launcher.free()


func _open() -> void:
	yard = YARD.instantiate()
	add_child(yard)
	pilot = Pilot.new()
	add_child(pilot)
	body = yard.get_node("Player")
	actor = body.get_node("Actor")
	await pilot.wait(0.5)
	camera = get_viewport().get_camera_3d()
