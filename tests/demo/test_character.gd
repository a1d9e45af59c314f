extends "res://tests/demo/character_case.gd"


func test_it_holds_the_equipped_weapon_pointing_where_it_aims() -> void:
	var actor := mannequin()
	var pistol := FlankWeapon.new()
	pistol.definition = load("res://addons/flank/presets/weapons/pistol.tres")
	actor.add_child(pistol)
	var grip: Node3D = actor.get_node("Character/Hand/Grip")
	actor.get_node("AimComponent").begin_aim()
	for weapon: FlankWeapon in actor.get_weapons():
		actor.equip(weapon)
		for pitch in [0, 40, -40]:
			actor.look_angles = Vector2(70, pitch)
			await frames(70)
			near(grip.global_basis.z, actor.eye_transform.basis.z, 0.1, "pitch %d" % pitch)
		equal(grip.model.name, "Pistol" if weapon == pistol else "Rifle")
		weapon.pull_trigger()
		weapon.release_trigger()
		await frames(2)
		var flash: Node3D = grip.get_node("MuzzleFlash")
		check(flash.visible)
		near(flash.global_position, grip.model.get_node("Muzzle").global_position, 0.001)


func test_each_team_has_its_own_colour() -> void:
	var actors := [mannequin(), mannequin(Vector3(3, 0, 0))]
	actors[1].team = 1
	await frames(2)
	for actor: FlankActor in actors:
		var character := actor.get_node("Character")
		var material: Material = character.skeleton.get_node("Body").get_active_material(0)
		equal(material.albedo_color, character.team_colors[actor.team])


func test_a_planted_foot_keeps_still_at_each_pace() -> void:
	var actor := mannequin()
	var skeleton: Skeleton3D = actor.get_node("Character").skeleton
	var toes := skeleton.find_bone("LeftToes")
	for gait in [FlankMotor.GAIT_WALK, FlankMotor.GAIT_RUN, FlankMotor.GAIT_SPRINT]:
		var sprint: bool = gait == FlankMotor.GAIT_SPRINT
		for way in (
			[Vector2.UP] if sprint else [Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT]
		):
			actor.gait = gait
			actor.move_input = way
			await frames(50)
			var last := Vector3.INF
			var planted := 0
			for i in 42:
				await frames(1)
				var place := skeleton.to_global(skeleton.get_bone_global_pose(toes).origin)
				planted += int(place.distance_to(last) < 0.012 and place.y < 0.08)
				last = place
			check(planted >= 4, "gait %d, going %s: %d frames" % [gait, way, planted])


func test_a_dodge_moves_the_actor_as_far_as_the_clip_does() -> void:
	var actor := mannequin()
	actor.look_angles = Vector2(90, 0)
	var character := actor.get_node("Character")
	var head := DrawnHead.new(character.skeleton)
	await frames(10)
	for side in [-1, 1]:
		var tree: AnimationTree = character.get_node("AnimationTree")
		var clip := tree.get_animation("dodge_left" if side < 0 else "dodge_right")
		var track := clip.find_track(^"%GeneralSkeleton:Root", Animation.TYPE_POSITION_3D)
		var travel := clip.position_track_interpolate(track, clip.length)
		near(travel.length(), 1.5, 0.01)
		var start := actor.simulated_position
		check(character.dodge(side))
		await frames(20)
		check(tree.get("parameters/dodge/active"))
		near(head.centre, actor.view_transform.origin, 0.1, "the body stays with the actor")
		await frames(40)
		near(actor.simulated_position - start, character.skeleton.global_basis * travel, 0.03)
	actor.stance = FlankMotor.STANCE_PRONE
	await frames(30)
	check(not character.dodge(1))


func test_it_falls_the_way_it_was_hit_and_gets_up_on_respawn() -> void:
	var actor := mannequin()
	var head := DrawnHead.new(actor.get_node("Character").skeleton)
	for direction: Vector3 in [Vector3.BACK, Vector3.FORWARD, Vector3.LEFT, Vector3.RIGHT]:
		await frames(30)
		near(head.centre, actor.eye_transform.origin, 0.03)
		var start := head.centre
		_kill(actor, direction)
		await frames(2)
		near(head.centre, start, 0.2, "it starts from its pose")
		await frames(150)
		near(head.centre.y, 0.2, 0.15, str(direction))
		check(
			head.centre.dot(direction) > 0.4, "hit along %s, lies at %s" % [direction, head.centre]
		)
		actor.respawn(Vector3.ZERO)
	await frames(2)
	equal(actor.find_children("*", "PhysicalBone3D", true, false), [])


func test_a_fall_starts_from_a_lean_and_bends_no_joint_backward() -> void:
	var actor := mannequin()
	var skeleton: Skeleton3D = actor.get_node("Character").skeleton
	var head := DrawnHead.new(skeleton)
	actor.get_node("Cover").lean(FlankCover.LEAN_LEFT)
	await frames(30)
	var start := head.centre
	var bends := []
	var measure := func():
		for joint in ["LeftLowerLeg", "RightLowerLeg", "LeftLowerArm", "RightLowerArm"]:
			var bone := skeleton.find_bone(joint)
			var bent := (
				skeleton.get_bone_rest(bone).basis.inverse() * skeleton.get_bone_pose(bone).basis
			)
			bends.append(rad_to_deg(atan2(bent.y.z, bent.y.y)))
	skeleton.skeleton_updated.connect(measure)
	_kill(actor, Vector3.BACK)
	await frames(2)
	near(head.centre, start, 0.2)
	await frames(150)
	check(bends.min() > -10.0, str(bends.min()))


func test_a_fall_in_mid_stride_ends_lying_down_within_the_joints_limits() -> void:
	var actor := mannequin()
	var skeleton: Skeleton3D = actor.get_node("Character").skeleton
	var swings := []
	var measure := func():
		for thigh in ["LeftUpperLeg", "RightUpperLeg"]:
			var along := skeleton.get_bone_pose(skeleton.find_bone(thigh)).basis.y
			swings.append(rad_to_deg(along.angle_to(Vector3.DOWN)))
	skeleton.skeleton_updated.connect(measure)
	var head := DrawnHead.new(skeleton)
	for i in 8:
		actor.gait = FlankMotor.GAIT_WALK if i % 2 else FlankMotor.GAIT_RUN
		actor.move_input = Vector2.UP
		await frames(40 + i * 5)
		_kill(actor, Vector3.BACK.rotated(Vector3.UP, i * 1.6))
		await frames(150)
		check(swings.slice(-2).max() < 50.0, "fall %d: %s" % [i, swings.slice(-2)])
		near(head.centre.y, 0.2, 0.15, "fall %d" % i)
		actor.respawn(Vector3.ZERO)


func test_a_loaded_state_stands_it_up_or_lays_it_down() -> void:
	var actor := mannequin()
	var head := DrawnHead.new(actor.get_node("Character").skeleton)
	await frames(10)
	var alive := world.save_state()
	_kill(actor, Vector3.BACK)
	await frames(100)
	var dead := world.save_state()
	world.load_state(alive)
	await frames(5)
	near(head.centre, actor.eye_transform.origin, 0.03)
	world.load_state(dead)
	await frames(150)
	check(head.centre.y < 0.5)


func test_a_body_on_the_floor_stops_nothing() -> void:
	var actor := mannequin()
	await frames(10)
	_kill(actor, Vector3.BACK)
	await frames(150)
	var hips: Vector3 = (
		actor.find_children("Hips", "PhysicalBone3D", true, false)[0].global_position
	)
	var above := hips + Vector3.UP
	var below := Vector3(hips.x, 0.02, hips.z)
	check(world.is_line_clear(above, below))
	var ray := PhysicsRayQueryParameters3D.create(above, below)
	equal(get_world_3d().direct_space_state.intersect_ray(ray), {})


func _kill(actor: FlankActor, direction: Vector3) -> void:
	var damage := FlankDamage.new()
	damage.amount = 1000.0
	damage.direction = direction
	damage.position = actor.global_position + Vector3.UP * 1.35
	actor.apply_hit(damage)
