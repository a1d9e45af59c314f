extends "res://tests/demo/character_case.gd"
## The character wears models that were not made for it, and holds its weapon in each.

const STUBBY := preload("models/stubby.glb")
const LANKY := preload("models/lanky.glb")
const BoneFinder := preload("res://addons/flank/prefabs/character/bone_finder.gd")
const MODELS := [MANNEQUIN, STUBBY, LANKY]
const PISTOL := preload("res://addons/flank/presets/weapons/pistol.tres")


func test_the_barrel_is_on_the_aim_and_the_hands_on_the_weapon_in_every_stance() -> void:
	var actors := _each_model()
	for stance in 3:
		for way in [Vector2.ZERO, Vector2.UP, Vector2(-1, 1)]:
			for pitch in [-60, 0, 25, 70]:
				for actor in actors:
					actor.stance = stance
					actor.move_input = way
					actor.look_angles = Vector2(40, pitch)
				await frames(40 if pitch == -60 else 9)
				for actor in actors:
					var label := "%s, stance %d, going %s at %d" % [actor.name, stance, way, pitch]
					equal(actor.stance, stance)
					_check_hold(actor, label)


func test_the_hold_lasts_through_a_lean_the_sights_and_a_shot() -> void:
	var actors := _each_model()
	for actor in actors:
		actor.get_node("Cover").lean(FlankCover.LEAN_LEFT)
		actor.get_node("AimComponent").begin_aim()
	await frames(40)
	for actor in actors:
		actor.weapon.pull_trigger()
	for i in 12:
		await frames(1)
		for actor in actors:
			_check_hold(actor, actor.name)


func test_both_hands_are_on_a_pistol() -> void:
	var actors := _each_model()
	for actor in actors:
		actor.weapon.definition = PISTOL
	await frames(70)
	for actor in actors:
		check(_barrel_error(actor) < 2.0, actor.name)
		var gap := _bone(actor, "LeftHand").distance_to(_bone(actor, "RightHand"))
		near(gap, 0.09, 0.02, actor.name)


func test_without_a_grip_the_arms_follow_their_clips() -> void:
	var actor := mannequin()
	actor.get_node("Character/Animator").grip = null
	await frames(30)
	near(_barrel_error(actor), 5.4, 1.2, "the clip carries the rifle a little low")


func test_a_foregrip_marker_takes_the_left_hand() -> void:
	var weapon := Node3D.new()
	var marker := Marker3D.new()
	marker.name = "Foregrip"
	marker.position = Vector3(-0.04, -0.15, -0.08)
	weapon.add_child(marker)
	marker.owner = weapon
	var scene := PackedScene.new()
	scene.pack(weapon)
	weapon.free()
	var actor := mannequin()
	actor.weapon.definition.third_person_scene = scene
	await frames(40)
	var held: Node3D = actor.get_node("Character").held_weapon.model
	near(_bone(actor, "LeftHand"), held.get_node("Foregrip").global_position, 0.005)


func test_each_model_stands_on_the_floor_facing_forward_at_a_human_height() -> void:
	var actors := _each_model()
	await frames(30)
	for actor in actors:
		var top: float = {"mannequin": 1.8, "stubby": 1.8, "lanky": 1.6}[String(actor.name)]
		var bounds := _drawn_bounds(actor)
		near(bounds.position.y, 0.0, 0.035, actor.name)
		near(bounds.end.y, top, 0.05, actor.name)
		check(actor.to_local(_bone(actor, "LeftUpperArm")).x < -0.1, actor.name)
		check(_bone(actor, "LeftToes").z < _bone(actor, "LeftFoot").z, actor.name)


func test_a_stout_body_lies_on_the_floor_and_not_in_it() -> void:
	var actor := _wearing(STUBBY)
	actor.stance = FlankMotor.STANCE_PRONE
	await frames(60)
	near(_bone(actor, "Hips").y, 0.27, 0.04, "the trunk's radius")


func test_fitted_hitboxes_are_where_the_model_is_drawn() -> void:
	for model in [STUBBY, LANKY]:
		var actor := _wearing(model)
		var head := DrawnHead.new(actor.get_node("Character").skeleton)
		for stance in 3:
			actor.stance = stance
			await frames(45)
			var from := head.centre + Vector3.UP * 3.0
			var hit := world.cast_ray(from, head.centre)
			near(hit.position.y, head.centre.y + _head_radius(actor), 0.03, actor.name)
		actor.free()


func test_a_prop_in_a_hand_is_hidden_and_a_hat_stays_on() -> void:
	var actor := _wearing(STUBBY)
	await frames(20)
	check(not actor.find_child("Knife", true, false).is_visible_in_tree())
	var hat: MeshInstance3D = actor.find_children("Hat", "MeshInstance3D", true, false)[0]
	check(hat.is_visible_in_tree())
	var scale := 1.8 / 2.3
	near(hat.global_position, _bone(actor, "Head") + Vector3.UP * 0.95 * scale, 0.02)
	near(hat.global_basis.get_scale(), Vector3.ONE * scale, 0.02)


func test_the_model_and_its_height_can_change_in_play() -> void:
	var actor := mannequin()
	var character := actor.get_node("Character")
	await frames(10)
	character.model = LANKY
	character.model_height = 2.2
	await frames(20)
	near(_drawn_bounds(actor).end.y, 2.2, 0.07)
	equal(actor.find_children("*", "Skeleton3D", true, false).size(), 1)
	_check_hold(actor, "after the change")
	var material: Material = character.skeleton.get_node("Skin").get_active_material(0)
	equal(material.albedo_color, character.team_colors[0])
	expect_error("model_height")
	character.model_height = -1.0
	equal(character.model_height, 2.2)


func test_each_model_falls_when_it_dies() -> void:
	var actors := _each_model()
	await frames(10)
	var heads := actors.map(func(actor): return DrawnHead.new(actor.get_node("Character").skeleton))
	for actor in actors:
		actor.apply_damage(1000.0)
	await frames(180)
	for i in actors.size():
		near(heads[i].centre.y, _head_radius(actors[i]), 0.2, actors[i].name)


func test_a_missing_bone_is_named_and_the_last_model_stays() -> void:
	var root := LANKY.instantiate()
	var skeleton: Skeleton3D = root.find_children("*", "Skeleton3D")[0]
	skeleton.set_bone_name(skeleton.find_bone("mixamorig_LeftFoot"), "Peg")
	var model := PackedScene.new()
	model.pack(root)
	root.free()
	var character := mannequin().get_node("Character")
	expect_warning("take for LeftFoot.")
	character.model = model
	check(character.skeleton.has_node("Body"))
	expect_warning("no mesh that is skinned")
	character.model = load("res://addons/flank/prefabs/door.tscn")


func test_the_animator_names_a_bone_that_its_skeleton_lacks() -> void:
	var character := CHARACTER.instantiate()
	var skeleton: Skeleton3D = character.get_node("Model/%GeneralSkeleton")
	skeleton.set_bone_name(skeleton.find_bone("LeftLowerArm"), "Stump")
	skeleton.get_node("Body").free()
	character.get_node("AnimationTree").active = false
	expect_warning("does not have: LeftLowerArm.")
	soldier().add_child(character)
	await frames(2)
	check(character.skeleton == skeleton)


func test_the_bones_of_common_rigs_are_found() -> void:
	# The spine from the hips to the head, then an arm and a leg, with %s for the side.
	var rigs := [
		[
			"pelvis spine_01 spine_02 spine_03 neck_01 head",
			"clavicle_%s upperarm_%s lowerarm_%s hand_%s",
			"thigh_%s calf_%s foot_%s ball_%s",
			["l", "r"]
		],
		[
			"Bip01_Pelvis Bip01_Spine Bip01_Spine1 Bip01_Spine2 Bip01_Neck Bip01_Head",
			"Bip01_%s_Clavicle Bip01_%s_UpperArm Bip01_%s_Forearm Bip01_%s_Hand",
			"Bip01_%s_Thigh Bip01_%s_Calf Bip01_%s_Foot Bip01_%s_Toe0",
			["L", "R"]
		],
		[
			"DEF-spine DEF-spine.001 DEF-spine.002 DEF-spine.003 DEF-spine.004 DEF-spine.005",
			"DEF-shoulder.%s DEF-upper_arm.%s DEF-forearm.%s DEF-hand.%s",
			"DEF-thigh.%s DEF-shin.%s DEF-foot.%s DEF-toe.%s",
			["L", "R"]
		],
		[
			"J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_UpperChest J_Bip_C_Neck J_Bip_C_Head",
			"J_Bip_%s_Shoulder J_Bip_%s_UpperArm J_Bip_%s_LowerArm J_Bip_%s_Hand",
			"J_Bip_%s_UpperLeg J_Bip_%s_LowerLeg J_Bip_%s_Foot J_Bip_%s_ToeBase",
			["L", "R"]
		],
		[
			"cog back1 back2 back3 neck head",
			"%sClavicle %sShoulder %sElbow %sWrist",
			"%sHip %sKnee %sAnkle %sBall",
			["left", "right"]
		],
	]
	var expected := ["Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"]
	for side in ["Left", "Right"]:
		for part in "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes".split(" "):
			expected.append(side + part)
	for rig in rigs:
		var skeleton := Skeleton3D.new()
		_add_chain(skeleton, rig[0], -1)
		for side in rig[3]:
			_add_chain(skeleton, rig[1].replace("%s", side), 3)
			_add_chain(skeleton, rig[2].replace("%s", side), 0)
		var all: Array[int] = []
		all.assign(range(skeleton.get_bone_count()))
		var found := BoneFinder.new(skeleton, all).find()
		equal(expected.map(func(part): return found.get(part)), all, rig[0])
		skeleton.free()


func test_the_feet_rest_on_a_slope_whichever_way_it_faces() -> void:
	var ramp := block(Vector3(0, 10, 0), Vector3(40, 1, 40))
	ramp.rotation.x = deg_to_rad(20.0)
	var normal := ramp.basis.y
	var surface := Plane(normal, ramp.position + normal * 0.5)
	var actors := _each_model()
	await frames(20)
	var ankles := actors.map(func(actor): return _bone(actor, "LeftFoot").y)
	for actor in actors:
		actor.teleport(actor.position + Vector3.UP * 10.7)
	for yaw in [0, 90, 180]:
		for actor in actors:
			actor.look_angles = Vector2(yaw, 0)
		await frames(50)
		for i in actors.size():
			for foot in ["LeftFoot", "RightFoot"]:
				var label := "%s's %s, facing %d" % [actors[i].name, foot, yaw]
				near(surface.distance_to(_bone(actors[i], foot)), ankles[i], 0.03, label)
				near(_bone_pose(actors[i], foot).basis.z.normalized(), normal, 0.15, label)
	actors[0].get_node("Character/Animator").plants_feet = false
	await frames(5)
	near(_bone(actors[0], "RightFoot").y - actors[0].position.y, 0.08, 0.01, "turned off")


func _add_chain(skeleton: Skeleton3D, names: String, parent: int) -> void:
	for bone_name in names.split(" "):
		var bone := skeleton.add_bone(bone_name)
		skeleton.set_bone_parent(bone, parent)
		parent = bone


func _each_model() -> Array[FlankActor]:
	var actors: Array[FlankActor] = []
	for model in MODELS:
		actors.append(_wearing(model, Vector3.RIGHT * 5.0 * actors.size()))
	return actors


func _wearing(model: PackedScene, at := Vector3.ZERO) -> FlankActor:
	var actor := soldier(at)
	actor.name = model.resource_path.get_file().get_basename()
	var character := CHARACTER.instantiate()
	character.model = model
	actor.add_child(character)
	if model != MANNEQUIN:
		var animator: FlankAnimator = character.get_node("Animator")
		animator.hitbox_rig = animator.fit_hitboxes()
	return actor


func _check_hold(actor: FlankActor, label: String) -> void:
	near(_barrel_error(actor), 0.0, 2.0, label)
	var weapon: Node3D = actor.get_node("Character").held_weapon.model
	near(weapon.to_local(_bone(actor, "RightHand")), Vector3(0.03, -0.09, 0.1), 0.005, label)
	var left := weapon.to_local(_bone(actor, "LeftHand"))
	near(Vector2(left.x, left.y), Vector2(-0.055, -0.06), 0.01, label)
	check(left.z > -0.21 and left.z < -0.07, "%s: the left hand is at %s" % [label, left])


func _barrel_error(actor: FlankActor) -> float:
	var weapon: Node3D = actor.get_node("Character").held_weapon.model
	var barrel: Vector3 = weapon.get_node("Muzzle").global_position - weapon.global_position
	return rad_to_deg(barrel.angle_to(-actor.eye_transform.basis.z))


func _head_radius(actor: FlankActor) -> float:
	return {"mannequin": 0.125, "stubby": 0.5 * 1.8 / 2.3, "lanky": 0.1}[String(actor.name)]


func _bone(actor: FlankActor, bone_name: String) -> Vector3:
	return _bone_pose(actor, bone_name).origin


func _bone_pose(actor: FlankActor, bone_name: String) -> Transform3D:
	var skeleton: Skeleton3D = actor.get_node("Character").skeleton
	return skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone(bone_name))


## Of the skinned vertices, each moved by its first bone.
func _drawn_bounds(actor: FlankActor) -> AABB:
	var skeleton: Skeleton3D = actor.get_node("Character").skeleton
	var body: MeshInstance3D = skeleton.find_children("*", "MeshInstance3D", false, false)[0]
	var bounds := AABB(_bone(actor, "Hips"), Vector3.ZERO)
	for surface in body.mesh.get_surface_count():
		var arrays := body.mesh.surface_get_arrays(surface)
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		for i in vertices.size():
			var bind: int = arrays[Mesh.ARRAY_BONES][i * 4]
			var pose := _bone_pose(actor, body.skin.get_bind_name(bind))
			bounds = bounds.expand(pose * body.skin.get_bind_pose(bind) * vertices[i])
	return bounds
