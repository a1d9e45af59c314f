extends "res://tests/runner/case.gd"

const Pilot := preload("res://scenes/range/pilot.gd")
const PLAYER := preload("res://addons/flank/prefabs/player.tscn")
const DUMMY := preload("res://addons/flank/prefabs/target_dummy.tscn")

var player: FlankActor
var ground: CSGBox3D
var pilot: Pilot


func test_the_prefab_plays_in_a_level_of_one_box() -> void:
	await _drop_in()
	await pilot.hold(&"flank_forward", 1.0)
	await frames(30)
	check(player.global_position.z < -2.0)
	near(player.get_node("Camera").global_position, player.eye_transform.origin, 0.02)


func test_the_hud_counts_rounds_and_health() -> void:
	await _drop_in()
	await pilot.shoot(Vector3(0, 0, -5))
	player.apply_damage(30.0)
	await frames(3)
	equal(player.get_node("Hud/%WeaponPanel/%Ammo").text, "29")
	equal(player.get_node("Hud/%BodyPanel/%Health").text, "70")


func test_the_hud_says_why_a_lean_was_refused() -> void:
	await _drop_in()
	await pilot.tap(&"flank_lean_left")
	equal(player.get_node("Hud/%Notice").text, "Can't lean here")


func test_every_preset_fires_aims_and_reloads() -> void:
	await _drop_in()
	var camera: Camera3D = player.get_node("Camera")
	for slot in 4:
		await pilot.draw(slot + 1)
		var definition := player.weapon.definition
		equal(player.weapon, player.get_weapons()[slot])
		await pilot.shoot(Vector3(0, 0, -5))
		equal(player.weapon.ammo, definition.magazine_size - 1, definition.display_name)
		await pilot.hold(&"flank_aim", 0.8)
		var zoom := tan(deg_to_rad(camera.hip_fov / 2.0)) / tan(deg_to_rad(camera.fov / 2.0))
		near(zoom, definition.aim_zoom, 0.01, definition.display_name)
		await pilot.tap(&"flank_reload")
		await pilot.wait(definition.reload_seconds + 0.1)
		equal(player.weapon.ammo, definition.magazine_size, definition.display_name)
		for scene: PackedScene in [definition.first_person_scene, definition.third_person_scene]:
			var model := scene.instantiate()
			check(model.get_node("Muzzle") is Marker3D, scene.resource_path)
			model.free()


func test_holes_are_capped_and_other_effects_clear_up() -> void:
	await _drop_in()
	var effects := player.get_node("ShotEffects")
	effects.max_holes = 5
	await pilot.shoot(Vector3(0, 0, -3), 1.0)
	await pilot.wait(2.0)
	equal(ground.find_children("*", "MeshInstance3D", true, false).size(), 5)
	equal(effects.get_child_count(), 0)


func test_holes_do_not_make_godot_build_a_csg_shape_again() -> void:
	await _drop_in()
	await pilot.shoot(Vector3(0, 0, -3))
	await frames(5)
	var mesh: Mesh = ground.get_meshes()[1]
	await pilot.shoot(Vector3(0, 0, -3), 0.5)
	await frames(5)
	check(ground.find_children("*", "MeshInstance3D", true, false).size() > 3)
	check(ground.get_meshes()[1] == mesh)


func test_a_far_hit_leaves_a_hole_and_raises_no_dust() -> void:
	await _drop_in()
	var effects := player.get_node("ShotEffects")
	effects.impact_distance = 8.0
	var made := []
	effects.child_entered_tree.connect(func(child): made.append(child.scene_file_path))
	await pilot.shoot(Vector3(0, 0, -12))
	equal(ground.find_children("*", "MeshInstance3D", true, false).size(), 1)
	equal(made.count(effects.impact_scene.resource_path), 0)
	await pilot.shoot(Vector3(0, 0, -4))
	equal(made.count(effects.impact_scene.resource_path), 1)


func test_a_hit_raises_dust_under_the_widest_top_down_view() -> void:
	await _drop_in()
	var effects := player.get_node("ShotEffects")
	var made := []
	effects.child_entered_tree.connect(func(child): made.append(child.scene_file_path))
	var camera: Camera3D = load("res://addons/flank/tactics/top_down_camera.gd").new()
	camera.distance = camera.zoom_range.y
	add_child(camera)
	camera.make_current()
	await frames(90)
	check(player.world.get_view_distance(Vector3(0, 0, -4)) > effects.off_screen_distance)
	await pilot.shoot(Vector3(0, 0, -4))
	equal(made.count(effects.impact_scene.resource_path), 1)


func test_weapons_can_be_freed_and_added_while_playing() -> void:
	await _drop_in()
	for weapon: FlankWeapon in player.get_weapons():
		weapon.queue_free()
	await frames(5)
	check(not player.get_node("Hud/%WeaponPanel").visible)
	player.add_child(FlankWeapon.new())
	var shots := record(player.get_node("WeaponSignals").fired)
	await pilot.wait(1.0)
	await pilot.shoot(Vector3(0, 0, -5))
	equal(shots.size(), 1)
	check(player.get_node("Camera/ViewModel").visible)


func test_a_scene_with_only_a_muzzle_serves_as_a_view_model() -> void:
	await _drop_in()
	var definition: FlankWeaponDefinition = player.weapon.definition.duplicate()
	definition.first_person_scene = definition.third_person_scene
	player.weapon.definition = definition
	await pilot.wait(1.0)
	await pilot.shoot(Vector3(0, 0, -5))
	var hand := player.get_node("Camera/ViewModel/Hand")
	var muzzle: Node3D = hand.find_child("Muzzle", true, false)
	near(hand.get_node("MuzzleFlash").global_position, muzzle.global_position, 0.001)


func test_a_dummy_falls_and_gets_up_with_its_armor() -> void:
	await _drop_in()
	var dummy: FlankActor = DUMMY.instantiate()
	dummy.position.z = -6.0
	dummy.armor = 20.0
	add_child(dummy)
	await pilot.draw(4)
	await pilot.shoot(Vector3(0, 1.65, -6))
	await pilot.wait(1.0)
	check(not dummy.is_alive())
	check(dummy.get_node("Body").rotation.x > 1.0)
	await pilot.wait(2.5)
	equal([dummy.health, dummy.armor], [dummy.max_health, 20.0])
	near(dummy.get_node("Body").rotation.x, 0.0, 0.01)


func test_the_footstep_presets_hold_their_radii() -> void:
	var expected := {"tactical": [6, 6, 6, 3.9, 2.1], "stealth": [12, 9, 5, 2.5, 1.2]}
	for preset: String in expected:
		var footsteps := load("res://addons/flank/presets/footsteps/%s.tres" % preset)
		for i in 5:
			var gait: String = ["sprint", "run", "walk", "crouch", "crawl"][i]
			near(footsteps.get(gait + "_radius"), expected[preset][i], 0.001, gait)


func _drop_in() -> void:
	ground = CSGBox3D.new()
	ground.size = Vector3(40, 1, 40)
	ground.position.y = -0.5
	ground.use_collision = true
	player = PLAYER.instantiate()
	pilot = Pilot.new()
	pilot.actor = player
	for node: Node in [ground, player, pilot]:
		add_child(node)
	await pilot.wait(1.0)
