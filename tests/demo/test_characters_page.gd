extends "res://tests/demo/character_case.gd"
## Runs the code of docs/characters.md, as it is printed there.

var page: Object


func test_a_humanoid_of_other_proportions_drops_in_and_is_fitted() -> void:
	var actor := soldier()
	var character: Node3D = _page().dress(actor, _stocky_model())
	var head := DrawnHead.new(character.skeleton)
	await frames(30)
	check(head.radius > 0.17 and head.centre.y < 1.55, "%s at %s" % [head.radius, head.centre])
	for stance in 3:
		actor.stance = stance
		await frames(45)
		await check_head(actor, head, "stance %d" % stance)
	actor.stance = FlankMotor.STANCE_STANDING
	await frames(45)
	check(character.held_weapon.global_position.distance_to(head.centre) < 0.7)
	actor.apply_damage(1000.0)
	await frames(150)
	check(head.centre.y < 0.5)


func test_wearing_a_model_as_it_is_imported() -> void:
	var actor := soldier()
	_page().wear(actor, actor.get_node("Motor"), preload("models/lanky.glb"))
	var head := DrawnHead.new(actor.get_node("Character").skeleton)
	for stance in 3:
		actor.stance = stance
		await frames(45)
		near(actor.eye_transform.origin.y, head.centre.y, 0.02, "stance %d" % stance)


func test_feeding_a_tree() -> void:
	var actor := mannequin()
	var tree: AnimationTree = actor.get_node("Character/AnimationTree")
	var graph: AnimationNodeBlendTree = tree.tree_root.duplicate(true)
	graph.rename_node(&"stand", &"legs")
	graph.rename_node(&"fired", &"kick")
	tree.tree_root = graph
	_page().feed(actor.get_node("Character/Animator"))
	actor.move_input = Vector2.UP
	await frames(40)
	actor.weapon.pull_trigger()
	await frames(3)
	near(tree.get("parameters/legs/blend_position"), Vector2(0, 4.6), 0.1)
	check(tree.get("parameters/kick/active"))


func test_live_hitboxes_follow_what_baked_ones_cannot_know() -> void:
	var actor := mannequin()
	var head := DrawnHead.new(actor.get_node("Character").skeleton)
	_page().follow_bones(actor.get_node("Character/Animator"))
	actor.get_node("Character/Model").position.x = 0.4
	await frames(20)
	await check_head(actor, head, "live")


func test_root_motion() -> void:
	var actor := mannequin()
	await frames(10)
	_page().sidestep(actor, actor.get_node("Character/AnimationTree"))
	await frames(60)
	near(actor.simulated_position, Vector3(-1.5, 0, 0), 0.04)


func test_a_ragdoll_of_ones_own() -> void:
	var actor := soldier()
	var model := MANNEQUIN.instantiate()
	var bones := PhysicalBoneSimulator3D.new()
	var chest := PhysicalBone3D.new()
	chest.set("bone_name", "Chest")
	chest.mass = 20.0
	bones.add_child(chest)
	model.get_node("%GeneralSkeleton").add_child(bones)
	actor.add_child(model)
	_page().fall_on_death(actor, bones, chest)
	await frames(5)
	var damage := FlankDamage.new()
	damage.amount = 1000.0
	damage.direction = Vector3.RIGHT
	actor.apply_hit(damage)
	await frames(20)
	check(chest.global_position.x > 0.3, str(chest.global_position))
	actor.respawn(Vector3.ZERO)
	await frames(2)
	check(not bones.is_simulating_physics())


func test_a_third_person_camera() -> void:
	var actor := soldier()
	var camera := Camera3D.new()
	add_child(camera)
	block(Vector3(0, 2, -5.5), Vector3(10, 4, 1))
	await frames(10)
	_page().follow(actor, camera)
	var shots := record(actor.weapon.fired)
	actor.weapon.pull_trigger()
	await frames(3)
	check(camera.position.x > 0.5)
	near(shots[0].ends[0], Vector3(camera.position.x, camera.position.y, -5), 0.02)


func test_a_top_down_camera() -> void:
	var actor := soldier()
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(0, 15, 4), Vector3.ZERO)
	await frames(10)
	_page().aim_at_cursor(actor, camera, camera.unproject_position(Vector3(4, 0, 1)))
	var shots := record(actor.weapon.fired)
	actor.weapon.pull_trigger()
	await frames(3)
	near(shots[0].ends[0], Vector3(4, 0, 1), 0.05)
	actor.move_input = Vector2.UP
	await frames(30)
	near(actor.get_node("Motor").velocity.normalized(), Vector3.FORWARD, 0.01)


func _page() -> Object:
	var text := FileAccess.get_file_as_string("res://docs/characters.md")
	var script := GDScript.new()
	for found in RegEx.create_from_string(r"(?s)```gdscript\n(.*?)```").search_all(text):
		script.source_code += found.get_string(1)
	equal(script.reload(), OK)
	page = script.new()
	return page


## Short legs, long arms, a wide trunk and a large head, on the same bones.
func _stocky_model() -> Node3D:
	var model := MANNEQUIN.instantiate()
	var skeleton: Skeleton3D = model.get_node("%GeneralSkeleton")
	var body: MeshInstance3D = skeleton.get_node("Body")
	var scales := {"Head": Vector3.ONE * 1.5, "UpperChest": Vector3(1.3, 1, 1.3)}
	scales["Neck"] = Vector3(1.2, 1.4, 1.2)
	for part in ["LeftUpper", "LeftLower", "RightUpper", "RightLower"]:
		scales[part + "Leg"] = Vector3(1.2, 0.7, 1.2)
		scales[part + "Arm"] = Vector3(1.2, 1.1, 1.2)
	skeleton.motion_scale = 0.74
	for bone in range(1, skeleton.get_bone_count()):
		var parent := skeleton.get_bone_name(skeleton.get_bone_parent(bone))
		var rest := skeleton.get_bone_rest(bone)
		rest.origin *= skeleton.motion_scale if parent == "Root" else scales.get(parent, 1.0)
		skeleton.set_bone_rest(bone, rest)
	skeleton.reset_bone_poses()

	var skin := skeleton.create_skin_from_rest_transforms()
	for bone in skin.get_bind_count():
		skin.set_bind_name(bone, skeleton.get_bone_name(bone))
	var mesh := ArrayMesh.new()
	for surface in body.mesh.get_surface_count():
		var arrays := body.mesh.surface_get_arrays(surface)
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		for i in vertices.size():
			var bind: int = arrays[Mesh.ARRAY_BONES][i * 4]
			var bone_name := String(body.skin.get_bind_name(bind))
			var local: Vector3 = (
				body.skin.get_bind_pose(bind) * vertices[i] * scales.get(bone_name, 1.0)
			)
			vertices[i] = skeleton.get_bone_global_rest(skeleton.find_bone(bone_name)) * local
		arrays[Mesh.ARRAY_VERTEX] = vertices
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	body.mesh = mesh
	body.skin = skin
	return model
