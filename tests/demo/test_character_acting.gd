extends "res://tests/demo/character_case.gd"
## The character acts out a guard's tasks, and the tags of traversal and of a blow.

const PLAYER := preload("res://addons/flank/prefabs/player.tscn")
const HANDS_TAGS := ["climbing", "vaulting", "mantling", "swimming", "diving"]

var actor: FlankActor


func test_each_way_of_getting_about_has_its_pose_and_frees_the_hands() -> void:
	actor = mannequin()
	var held: Node3D = actor.get_node("Character").held_weapon
	var looks_right := {
		"climbing": func(): return _bone("RightHand").y > 1.7 or _bone("LeftHand").y > 1.7,
		"vaulting": func(): return _bone("LeftFoot").y > 0.4 and _bone("RightFoot").y > 0.4,
		"mantling": func(): return _bone("LeftFoot").y > 0.25 and _bone("Head").z < 0.0,
		"swimming": func(): return _bone("LeftFoot").z > 1.0 and _bone("LeftFoot").y < 1.1,
		"diving": func(): return _bone("LeftFoot").z > 1.0 and _bone("LeftFoot").y > 1.1,
	}
	await frames(10)
	for way in HANDS_TAGS:
		check(not looks_right[way].call(), "before " + way)
		actor.add_tag("state.traversal." + way)
		await frames(20)
		check(looks_right[way].call(), way)
		equal(held.model, null, way)
		near(_bone("Head").y, 1.5, 0.15, "the head is near its hitbox while " + way)
		actor.remove_tag("state.traversal." + way)
		await frames(30)
		near(held.global_basis.z, Vector3.BACK, 0.03, "after " + way)
		check(held.model != null)


func test_the_climb_keeps_pace_with_the_ladder() -> void:
	actor = mannequin()
	var motor: FlankMotor = actor.get_node("Motor")
	actor.add_tag(&"state.traversal.climbing")
	await frames(30)
	var still := _bone("LeftHand")
	await frames(20)
	near(_bone("LeftHand"), still, 0.001)
	# Without gravity, the speed of a jump lasts.
	motor.jump_height = 0.2
	motor.jump()
	await frames(2)
	motor.gravity = 0.0
	await frames(30)
	var held_on := 0
	for i in 60:
		var before := actor.to_global(_bone("LeftHand"))
		await frames(1)
		held_on += int(actor.to_global(_bone("LeftHand")).distance_to(before) < 0.004)
	check(motor.velocity.y > 1.0)
	near(held_on, 28, 8, "a hand is still on its rung for about half of the time")


func test_a_slide_keeps_the_weapon_on_the_aim() -> void:
	actor = mannequin()
	actor.stance = FlankMotor.STANCE_CROUCHED
	actor.look_angles = Vector2(0, 20)
	actor.add_tag(&"state.traversal.sliding")
	await frames(30)
	var held: Node3D = actor.get_node("Character").held_weapon
	check(held.model != null and _bone("LeftFoot").z < -0.7)
	near(held.global_basis.z, actor.eye_transform.basis.z, 0.03)


func test_a_blow_brings_the_butt_forward_as_it_lands() -> void:
	actor = mannequin()
	var held: Node3D = actor.get_node("Character").held_weapon
	for stance in 3:
		actor.stance = stance
		await frames(45)
		actor.add_tag(&"state.striking")
		await frames(10)
		check(held.global_basis.z.z < 0.0, "stance %d: %s" % [stance, held.global_basis.z])
		await frames(14)
		actor.remove_tag(&"state.striking")
		await frames(25)
		near(held.global_basis.z, Vector3.BACK, 0.03)


func test_a_guard_sits_as_low_as_his_hitboxes_and_stands_up_after() -> void:
	_guard_with([{task = FlankAppointment.TASK_SIT}, {task = FlankAppointment.TASK_STAND}])
	var head := DrawnHead.new(actor.get_node("Character").skeleton)
	await frames(90)
	near(_bone("Hips").y, 0.5, 0.06)
	equal(actor.get_node("Character").held_weapon.model, null)
	var hit := world.cast_ray(head.centre + Vector3.UP * 2.0, head.centre + Vector3.DOWN)
	near(hit.position.y, head.centre.y + head.radius, 0.12)
	await frames(180)
	equal(actor.stance, FlankMotor.STANCE_STANDING)
	near(head.centre.y, 1.65, 0.02)
	check(actor.get_node("Character").held_weapon.model != null)


func test_a_guard_talks_with_his_hands() -> void:
	_guard_with([{task = FlankAppointment.TASK_TALK}])
	await frames(50)
	equal(actor.get_node("Character").held_weapon.model, null)
	check(_bone("RightHand").y > _bone("LeftHand").y + 0.2)


func test_a_guard_drinks_from_a_cup_and_stands_for_a_verb_with_no_clip() -> void:
	var custom := FlankAppointment.TASK_CUSTOM
	var guard := _guard_with([{task = custom, verb = &"drink"}, {task = custom, verb = &"juggle"}])
	await frames(160)
	equal(guard.verb, &"drink")
	var cup: Node3D = actor.find_child("Cup", true, false)
	near(actor.to_local(cup.global_position), _bone("Head") + Vector3(0, 0.08, -0.13), 0.1)
	await frames(90)
	equal([guard.verb, actor.find_child("Cup", true, false)], [&"juggle", null])
	check(actor.get_node("Character").held_weapon.model != null)


func test_a_guard_who_is_sent_off_leaves_his_seat_and_takes_his_weapon() -> void:
	var guard := _guard_with([{task = FlankAppointment.TASK_SIT, seconds = 60.0}])
	await frames(60)
	equal(actor.stance, FlankMotor.STANCE_CROUCHED)
	guard.move_to(Vector3(5, 0, 0))
	await frames(60)
	equal([actor.stance, guard.verb], [FlankMotor.STANCE_STANDING, &""])
	check(actor.get_node("Character").held_weapon.model != null)


func test_the_first_person_weapon_is_lowered_for_the_hands_and_swung_for_a_blow() -> void:
	actor = PLAYER.instantiate()
	add_child(actor)
	var view: Node3D = actor.get_node("Camera/ViewModel")
	await frames(60)
	for way in HANDS_TAGS + ["sliding"]:
		actor.add_tag("state.traversal." + way)
		await frames(15)
		equal(view.visible, way == "sliding", way)
		actor.remove_tag("state.traversal." + way)
		await frames(15)
		check(view.visible, way)
	var hand: Node3D = view.get_node("Hand")
	actor.add_tag(&"state.striking")
	await frames(10)
	check(hand.rotation.y > 1.3)
	await frames(16)
	near(hand.rotation.y, 0.0, 0.1)


## Each appointment is where he stands, and lasts 3 s.
func _guard_with(appointments: Array) -> FlankGuard:
	var schedule := FlankSchedule.new()
	for properties in appointments:
		var appointment := FlankAppointment.new()
		appointment.seconds = 3.0
		appointment.radius = 0.0
		for property in properties:
			appointment.set(property, properties[property])
		schedule.add_child(appointment)
	add_child(schedule)
	actor = mannequin()
	var guard := FlankGuard.new()
	guard.schedule = schedule
	actor.add_child(FlankPerception.new())
	actor.add_child(guard)
	return guard


## In the actor's space.
func _bone(bone_name: String) -> Vector3:
	var skeleton: Skeleton3D = actor.get_node("Character").skeleton
	var pose := skeleton.get_bone_global_pose(skeleton.find_bone(bone_name))
	return actor.to_local(skeleton.to_global(pose.origin))
