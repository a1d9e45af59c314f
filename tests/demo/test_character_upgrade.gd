extends "res://tests/demo/character_case.gd"
## Scenes that were saved when Model was an instance of the mannequin.

const PATH := "user://character_upgrade.tscn"
const INHERITED := """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://addons/flank/prefabs/character.tscn" id="1"]
[node name="Character" instance=ExtResource("1")]
[node name="Body" parent="Model/GeneralSkeleton" index="0"]
layers = 2
[node name="Hat" type="BoneAttachment3D" parent="Model/GeneralSkeleton" index="1"]
bone_name = "Head"
[editable path="Model"]
"""


func test_a_duplicate_with_its_own_model_node_is_animated() -> void:
	var text := FileAccess.get_file_as_string(CHARACTER.resource_path)
	var model := 'ExtResource("2_mannequin")'
	text = text.replace("model = " + model, "").replace('grip = NodePath("../Hand/Grip")', "")
	text = text.replace('"Model" type="Node3D" parent="."', '"Model" parent="." instance=' + model)
	var character := _open(text)
	equal(
		[character.model, character.get_node("Model").scene_file_path],
		[null, MANNEQUIN.resource_path]
	)
	var actor := soldier()
	actor.add_child(character)
	var head := DrawnHead.new(character.skeleton)
	actor.stance = FlankMotor.STANCE_CROUCHED
	await frames(45)
	near(head.centre, actor.eye_transform.origin, 0.02)


func test_changes_inside_the_model_still_apply() -> void:
	var character := _open(INHERITED)
	soldier().add_child(character)
	await frames(10)
	equal(character.skeleton.get_node("Body").layers, 2)
	near(character.skeleton.get_node("Hat").global_position.y, 1.53, 0.03)
	check("Hat" in character._get_configuration_warnings()[0])


func test_a_bone_index_that_the_editor_saved_suits_every_model() -> void:
	var imported := MANNEQUIN.instantiate()
	var saved: Skeleton3D = imported.get_node("%GeneralSkeleton")
	var indices := range(saved.get_bone_count())
	for model in [MANNEQUIN, preload("models/stubby.glb"), preload("models/lanky.glb")]:
		var character := CHARACTER.instantiate()
		character.model = model
		var worn: Skeleton3D = character.get_node("Model/%GeneralSkeleton")
		equal(indices.map(worn.get_bone_name), indices.map(saved.get_bone_name))
		character.free()
	imported.free()


func _open(text: String) -> Node3D:
	FileAccess.open(PATH, FileAccess.WRITE).store_string(text)
	var scene: PackedScene = ResourceLoader.load(PATH, "", ResourceLoader.CACHE_MODE_IGNORE)
	DirAccess.remove_absolute(PATH)
	return scene.instantiate()
