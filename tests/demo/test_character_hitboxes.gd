extends "res://tests/demo/character_case.gd"
## Shots agree with the mannequin that is drawn.

const STANCES := [FlankMotor.STANCE_STANDING, FlankMotor.STANCE_CROUCHED, FlankMotor.STANCE_PRONE]
const LEANS := [FlankCover.LEAN_NONE, FlankCover.LEAN_LEFT, FlankCover.LEAN_RIGHT]
const STALE := "run tools/bake_hitboxes.gd"

var target: FlankActor
var head: DrawnHead


func test_the_baked_rig_is_up_to_date() -> void:
	var animator: FlankAnimator = mannequin().get_node("Character/Animator")
	var saved := animator.hitbox_rig
	var fresh := animator.fit_hitboxes()
	for property in ["bones", "zones", "shapes"]:
		equal(saved.get(property), fresh.get(property), STALE)
	for part in fresh.sizes.size():
		near(saved.sizes[part], fresh.sizes[part], 0.001, STALE)
	near(_largest_gap(saved.offsets, fresh.offsets), 0.0, 0.002, STALE)
	near(_largest_gap(saved.poses, fresh.poses), 0.0, 0.002, STALE)


func test_the_head_is_at_the_eye_in_each_stance() -> void:
	await _stand()
	for stance in STANCES:
		target.stance = stance
		await frames(40)
		near(head.centre, target.eye_transform.origin, 0.02, "stance %d" % stance)


func test_head_shots_in_each_stance_lean_and_pitch() -> void:
	await _stand()
	for stance in STANCES:
		for lean in LEANS:
			for pitch in [0, 50, -50]:
				await _pose(stance, lean, pitch)
				await check_head(
					target, head, "stance %d, lean %d, pitch %d" % [stance, lean, pitch]
				)


func test_head_shots_while_running() -> void:
	await _stand()
	for stance in STANCES:
		for lean in LEANS:
			for way in [Vector2.UP, Vector2.LEFT, Vector2(1, 1)]:
				target.move_input = way
				await _pose(stance, lean, 0)
				check(target.get_node("Motor").velocity.length() > 1.0)
				await check_head(target, head, "stance %d, lean %d, going %s" % [stance, lean, way])


func test_head_shots_while_sprinting() -> void:
	await _stand()
	target.move_input = Vector2.UP
	target.gait = FlankMotor.GAIT_SPRINT
	await frames(50)
	check(target.has_tag(&"state.sprinting"))
	await check_head(target, head, "sprinting")


func test_the_head_stays_put_through_aiming_firing_a_hit_and_a_reload() -> void:
	await _stand()
	var grip: Node3D = target.get_node("Character/Hand/Grip")
	var aim: FlankAimComponent = target.get_node("AimComponent")
	var fire := func():
		target.weapon.pull_trigger()
		target.weapon.release_trigger()
	var acts := [aim.begin_aim, aim.end_aim, fire, target.apply_damage.bind(1.0)]
	acts.append(target.weapon.reload)
	for stance in STANCES:
		target.stance = stance
		await frames(150)
		for act: Callable in acts:
			var start := [head.centre, grip.muzzle_position()]
			var drift := Vector2.ZERO
			act.call()
			for i in 45:
				await frames(1)
				drift.x = maxf(drift.x, head.centre.distance_to(start[0]))
				drift.y = maxf(drift.y, grip.muzzle_position().distance_to(start[1]))
			var label := "stance %d, act %d" % [stance, acts.find(act)]
			near(drift.x, 0.0, 0.035, label)
			check(drift.y > 0.025, label + " moves the weapon")


func _stand() -> void:
	target = mannequin()
	target.look_angles = Vector2(30, 0)
	head = DrawnHead.new(target.get_node("Character").skeleton)
	await frames(10)


func _pose(stance: int, lean: int, pitch: float) -> void:
	target.stance = stance
	target.get_node("Cover").lean(lean)
	target.look_angles = Vector2(30, pitch)
	await frames(45)
	equal(target.stance, stance)
	near(target.get_node("Cover").lean_amount, [0, -1, 1][lean], 0.01, "stance %d" % stance)


## Between two lists of poses, each a position and a quaternion of either sign.
func _largest_gap(a: PackedFloat32Array, b: PackedFloat32Array) -> float:
	var gap := 0.0 if a.size() == b.size() else INF
	for i in range(0, mini(a.size(), b.size()), 7):
		var places := [a, b].map(func(list): return Vector3(list[i], list[i + 1], list[i + 2]))
		var turns := [a, b].map(
			func(list): return Vector4(list[i + 3], list[i + 4], list[i + 5], list[i + 6])
		)
		gap = maxf(gap, places[0].distance_to(places[1]))
		gap = maxf(gap, minf(turns[0].distance_to(turns[1]), turns[0].distance_to(-turns[1])))
	return gap
