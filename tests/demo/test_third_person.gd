extends "res://tests/demo/character_case.gd"

const Pilot := preload("res://scenes/range/pilot.gd")
const PLAYER := preload("res://addons/flank/prefabs/third_person_player.tscn")

var player: FlankActor
var camera: Camera3D
var pilot: Pilot


func test_a_shot_lands_under_the_crosshair() -> void:
	block(Vector3(0, 5, -4.5), Vector3(40, 10, 1))
	await _drop_in()
	var shots := record(player.weapon.fired)
	for stance in 3:
		for look in [Vector2(0, 0), Vector2(35, 20)]:
			player.stance = stance
			player.look_angles = look
			await pilot.press(&"flank_swap_shoulder")
			await pilot.wait(1.5)
			var middle := get_viewport().get_visible_rect().get_center()
			var crosshair: Vector3 = Plane(Vector3.BACK, -4.0).intersects_ray(
				camera.project_ray_origin(middle), camera.project_ray_normal(middle)
			)
			await pilot.tap(&"flank_fire")
			near(shots[-1].ends[0], crosshair, 0.02, "stance %d, look %s" % [stance, look])
			near(shots[-1].origin, player.eye_transform.origin, 0.01)


func test_the_camera_swaps_shoulders_closes_in_and_follows_stance_and_lean() -> void:
	await _drop_in()
	var hip := camera.global_position
	check(hip.x > 0.3 and hip.z > 2.0)
	await pilot.press(&"flank_swap_shoulder")
	await pilot.hold(&"flank_aim", 1.0)
	check(camera.global_position.x < -0.3 and camera.global_position.z < hip.z - 0.5)
	await pilot.tap(&"flank_crouch")
	player.get_node("Cover").lean_anywhere = true
	await pilot.hold(&"flank_lean_right", 1.5)
	near(camera.global_position, hip + Vector3(0.5, -0.6, 0), 0.1)


func test_the_camera_stays_inside_a_small_room() -> void:
	for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		block(side * 0.85 + Vector3.UP, Vector3(4, 4, 4) - side.abs() * 3.9)
	block(Vector3(0, 1.95, 0), Vector3(4, 0.1, 4))
	await _drop_in()
	var room := AABB(Vector3(-0.8, 0, -0.8), Vector3(1.6, 1.9, 1.6)).grow(-0.1)
	for i in 120:
		player.look_angles = Vector2(i * 47, 80 * sin(i * 0.7))
		await frames(1)
		check(room.has_point(camera.global_position), str(camera.global_position))
		near(player.view_offset, camera.offset, 0.001)


func test_another_actor_does_not_push_the_camera() -> void:
	soldier(Vector3(0.4, 0, 1.4))
	await _drop_in()
	near(camera.offset, camera.hip_offset, 0.01)


func test_the_key_and_the_button_switch_the_view() -> void:
	await _drop_in()
	var key := InputEventKey.new()
	key.physical_keycode = KEY_V
	var button := InputEventJoypadButton.new()
	button.button_index = JOY_BUTTON_BACK
	var body: MeshInstance3D = player.get_node("Character").skeleton.get_node("Body")
	for event: InputEvent in [key, button]:
		event.pressed = true
		get_viewport().push_input(event)
		await frames(3)
		var outside := event == button
		equal(get_viewport().get_camera_3d(), camera if outside else player.get_node("Camera"))
		equal(player.get_node("Camera/ViewModel").is_visible_in_tree(), not outside)
		equal(body.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_ON, outside)
		equal(player.view_offset != Vector3.ZERO, outside)


func test_tracers_leave_the_muzzle_that_is_shown() -> void:
	await _drop_in()
	var effects := player.get_node("ShotEffects")
	var gaps := []
	for holder in ["Character/Hand/Grip", "Camera/ViewModel"]:
		var muzzle: Vector3 = player.get_node(holder).muzzle_position()
		await pilot.tap(&"flank_fire")
		gaps.append(effects.get_child(0).global_position.distance_to(muzzle))
		await pilot.press(&"flank_switch_view")
		await pilot.wait(2.0)
	near(gaps.max(), 0.0, 0.04)


func test_the_crosshair_stays_while_aiming_over_the_shoulder() -> void:
	await _drop_in()
	await pilot.hold(&"flank_aim", 0.5)
	equal(player.get_node("Hud/%Crosshair").opacity, 1.0)


func _drop_in() -> void:
	player = PLAYER.instantiate()
	player.get_node("Rifle").definition = exact_weapon()
	camera = player.get_node("ShoulderCamera")
	pilot = Pilot.new()
	pilot.actor = player
	add_child(player)
	add_child(pilot)
	await pilot.wait(1.0)
