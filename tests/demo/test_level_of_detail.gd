extends "res://tests/demo/character_case.gd"
## A character is posed less often where that cannot be seen.

const FRAMES := 60

var _camera := Camera3D.new()


func _ready() -> void:
	_camera.position.y = 1.0
	_camera.fov = 72.0
	add_child(_camera)


func test_poses_get_fewer_with_the_distance_and_off_the_screen() -> void:
	equal(await _poses(_figure(Vector3.FORWARD * 5)), FRAMES)
	near(await _poses(_figure(Vector3.FORWARD * 25)), FRAMES / 3.0, 2.0)
	near(await _poses(_figure(Vector3.FORWARD * 200)), FRAMES / 4.0, 3.0)
	near(await _poses(_figure(Vector3.BACK * 50)), 4, 1.0)


func test_a_zoom_counts_as_being_nearer() -> void:
	_camera.fov = 10.0
	equal(await _poses(_figure(Vector3.FORWARD * 60)), FRAMES)


func test_hitboxes_that_follow_bones_get_every_pose() -> void:
	var actor := _figure(Vector3.BACK * 50)
	actor.get_node("Character/Animator").hitboxes_follow_bones = true
	equal(await _poses(actor), FRAMES)


func test_turning_it_off_gives_the_tree_back() -> void:
	var actor := _figure(Vector3.BACK * 50)
	var tree: AnimationTree = actor.get_node("Character/AnimationTree")
	var mode := tree.callback_mode_process
	await frames(2)
	equal(tree.callback_mode_process, AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL)
	actor.get_node("Character/Animator").level_of_detail = false
	equal([await _poses(actor), tree.callback_mode_process], [FRAMES, mode])


func test_a_clip_takes_as_long_however_seldom_it_is_posed() -> void:
	var lengths := []
	for place in [Vector3.FORWARD * 5, Vector3.FORWARD * 200]:
		var character := _figure(place).get_node("Character")
		await frames(20)
		check(character.dodge(1))
		await frames(10)
		var length := 10
		while character.get_node("AnimationTree").get(&"parameters/dodge/active"):
			await frames(1)
			length += 1
		lengths.append(length)
	check(lengths[0] > 20)
	near(lengths[1], lengths[0], 8, "two intervals between poses")


func test_posing_comes_before_each_pose_with_the_time_since_the_last() -> void:
	var actor := _figure(Vector3.FORWARD * 200)
	await frames(5)
	var calls := record(actor.get_node("Character/Animator").posing)
	var poses := record(actor.get_node("Character/AnimationTree").mixer_applied)
	await frames(FRAMES)
	equal(calls.size(), poses.size())
	var seconds: float = calls.reduce(func(sum, each): return sum + each, 0.0)
	near(seconds, FRAMES / 60.0, 5.0 / 60.0, "one interval between poses")


func test_a_script_can_ask_what_the_cameras_see() -> void:
	await frames(2)
	var behind := Vector3(0, 1, 10)
	check(world.is_on_screen(Vector3(0, 1, -10), 0.0))
	check(not world.is_on_screen(behind, 1.0))
	check(world.is_on_screen(behind, 11.0))
	near(world.get_view_distance(behind), 10.0, 0.01)
	_camera.fov = 10.0
	await frames(2)
	check(world.get_view_distance(Vector3(0, 1, -100)) < 20.0)
	_camera.free()
	await frames(2)
	equal([world.is_on_screen(behind, 1.0), world.get_view_distance(behind)], [true, 0.0])


func test_a_far_camera_that_sees_a_place_does_not_hide_a_near_one_that_does_not() -> void:
	var map := SubViewport.new()
	var overhead := Camera3D.new()
	overhead.set_orthogonal(100.0, 1.0, 500.0)
	overhead.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.UP * 100.0)
	map.add_child(overhead)
	add_child(map)
	await frames(2)
	var behind := Vector3(0, 1, 3)
	check(world.is_on_screen(behind, 0.0))
	near(world.get_view_distance(behind), 3.0, 0.01)
	map.render_target_update_mode = SubViewport.UPDATE_DISABLED
	await frames(2)
	check(not world.is_on_screen(behind, 0.0))


func test_a_wide_view_is_no_further_and_ends_at_its_far_plane() -> void:
	_camera.fov = 110.0
	_camera.far = 100.0
	await frames(2)
	near(world.get_view_distance(Vector3(0, 1, -10)), 10.0, 0.01)
	check(not world.is_on_screen(Vector3(0, 1, -105), 4.0))
	check(world.is_on_screen(Vector3(0, 1, -105), 6.0))


func test_a_place_that_is_no_place_is_refused() -> void:
	expect_error("radius")
	check(not world.is_on_screen(Vector3.FORWARD, -1.0))
	expect_error("point")
	equal(world.get_view_distance(Vector3(NAN, 0, 0)), 0.0)


func _figure(at: Vector3) -> FlankActor:
	var actor := soldier(at)
	actor.add_child(CHARACTER.instantiate())
	return actor


func _poses(actor: FlankActor) -> int:
	await frames(5)
	var poses := record(actor.get_node("Character/AnimationTree").mixer_applied)
	await frames(FRAMES)
	return poses.size()
