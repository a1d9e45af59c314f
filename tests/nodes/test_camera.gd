extends "level_case.gd"

var head := Camera3D.new()
var camera := FlankCamera.new()
var body: CharacterBody3D
var actor: FlankActor


func _ready():
	body = solid(CharacterBody3D.new(), CapsuleShape3D.new(), Vector3.UP)
	actor = actor_with([FlankAimComponent.new(), FlankWeapon.new()], Vector3.DOWN, body)
	head.position.y = 0.3
	head.add_child(camera)
	body.add_child(head)
	world.auto_step = true


func test_shots_go_to_the_middle_of_the_controller_s_picture():
	var victim := target(Vector3(-10, 0, 0))
	body.rotation_degrees.y = 90
	head.rotation.x = atan(0.35 / 10)
	await frames(3)
	var hits := record(actor.weapon.hit_confirmed)
	actor.weapon.pull_trigger()
	await frames(2)
	equal([camera.current, hits[0].actor, hits[0].zone], [true, victim, FlankHitbox.ZONE_HEAD])


func test_recoil_and_zoom_are_added_and_the_controller_is_left_alone():
	actor.get_node("AimComponent").begin_aim(2)
	actor.weapon.pull_trigger()
	await frames(50)
	check(camera.global_rotation_degrees.x > 3)
	near(tan(deg_to_rad(head.fov / 2)) / tan(deg_to_rad(camera.fov / 2)), 2.0, 0.001)
	actor.weapon.release_trigger()
	await frames(60)
	near(camera.global_rotation, Vector3.ZERO, 0.0001)
	equal([head.rotation, head.fov], [Vector3.ZERO, 75])


func test_recoil_that_was_pulled_down_can_be_written_back():
	camera.writes_back = true
	actor.weapon.pull_trigger()
	await frames(50)
	actor.weapon.release_trigger()
	head.rotation_degrees.x = -3
	await frames(60)
	near(camera.global_rotation_degrees.x, 0.0, 0.01)
	near(head.rotation_degrees.x, 0.0, 0.01)


func test_a_top_down_cursor_aims_at_what_is_under_it():
	camera.free()
	target(Vector3(6, 0, 0))
	actor.aim_through(Vector3(6, 20, 0), Vector3.DOWN)
	near(actor.look_angles, Vector2(-90, rad_to_deg(atan(0.14 / 6))), 0.05)


func test_the_actor_crouches_when_the_controller_lowers_its_head():
	await frames(2)
	head.position.y = -0.2
	await frames(3)
	equal(actor.stance, FlankMotor.STANCE_CROUCHED)
	actor.respawn(actor.simulated_position)
	await frames(3)
	equal(actor.stance, FlankMotor.STANCE_CROUCHED)


func test_a_load_does_not_kick_the_view():
	camera.writes_back = true
	await frames(2)
	var saved := world.save_state()
	actor.weapon.pull_trigger()
	await frames(50)
	actor.weapon.release_trigger()
	head.rotation_degrees.x = -3
	await frames(60)
	world.load_state(saved)
	await frames(2)
	near(camera.global_rotation_degrees.x, 0.0, 0.01)


func test_with_physics_interpolation_the_actor_looks_where_the_picture_does():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var turn := func(): body.transform *= Transform3D(Basis(Vector3.UP, 0.5), Vector3.RIGHT)
	get_tree().physics_frame.connect(turn)
	await frames(3)
	var gaps := []
	for frame in 18:
		# Timers run last in a frame, just before it is drawn.
		await get_tree().create_timer(0.0).timeout
		var drawn := camera.get_camera_transform().basis.z
		var controller := head.get_global_transform_interpolated().basis.z
		var eye := head.get_global_transform_interpolated().origin
		gaps.append(camera.get_camera_transform().origin.distance_to(eye))
		var yaw := deg_to_rad(actor.look_angles.x)
		gaps.append(
			maxf(drawn.angle_to(controller), drawn.angle_to(Vector3(sin(yaw), 0, cos(yaw))))
		)
	get_tree().physics_frame.disconnect(turn)
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60
	near(gaps.max(), 0.0, 0.01)
