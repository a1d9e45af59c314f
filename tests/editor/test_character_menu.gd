@tool
extends "editor_case.gd"

const CharacterMenu := preload("res://addons/flank/editor/character_menu.gd")
const FOLDER := "res://tests/demo/models/"
const MODEL := FOLDER + "stubby.glb"
const PREFABS := {
	player = "third_person_player", guard = "guard", fighter = "fighter", enemy = "enemies/rifleman"
}


func _exit_tree():
	super()
	for file in DirAccess.get_files_at(FOLDER):
		if file.begins_with("stubby_"):
			DirAccess.remove_absolute(FOLDER + file)
			EditorInterface.get_resource_filesystem().update_file(FOLDER + file)


func test_one_action_writes_a_player_a_guard_and_a_fighter_that_wear_the_model():
	CharacterMenu.new().make([MODEL, "res://project.godot"])
	for ending in PREFABS:
		var packed: PackedScene = load(FOLDER + "stubby_%s.tscn" % ending)
		var inherited := packed.get_state().get_node_instance(0)
		equal(inherited.resource_path, "res://addons/flank/prefabs/%s.tscn" % PREFABS[ending])
		var actor := packed.instantiate()
		check(actor.has_node("Character/Model/GeneralSkeleton/Skin"), ending)
		check(not actor.has_node("Character/Model/GeneralSkeleton/Body"), ending)
		var rig: FlankHitboxRig = actor.get_node("Character/Animator").hitbox_rig
		near(rig.sizes[rig.bones.find("Head")].x, 1.8 / 2.3, 0.03, "the head is a metre of its 2.3")
		var motor: FlankMotor = actor.get_node("Motor")
		near(motor.standing_height, 1.8, 0.04)
		check(motor.crouched_height > 1.35 and motor.crouched_height < 1.7)
		check(motor.prone_height > 0.9 and motor.prone_height < motor.crouched_height)
		actor.free()


func test_a_written_scene_can_be_opened_and_saved_without_a_copy_of_the_model():
	CharacterMenu.new().make([MODEL])
	var path := FOLDER + "stubby_guard.tscn"
	var text := FileAccess.get_file_as_string(path) + '[editable path="Character/Model"]\n'
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	EditorInterface.open_scene_from_path(path)
	await settle()
	scene = EditorInterface.get_edited_scene_root()
	equal(scene.scene_file_path, path)
	check(scene.get_node("Character/Animator").fit_hitboxes() != null)
	var packed := PackedScene.new()
	packed.pack(scene)
	var copy := packed.instantiate()
	equal(copy.find_children("*", "Skeleton3D", true, false).size(), 1)
	equal(copy.get_node("Character").model.resource_path, MODEL)
	copy.free()


func test_doing_it_again_keeps_the_scenes_and_fits_the_hitboxes_anew():
	CharacterMenu.new().make([MODEL])
	var path := FOLDER + "stubby_guard.tscn"
	var edited := FileAccess.get_file_as_string(path).replace("StubbyGuard", "Edited")
	FileAccess.open(path, FileAccess.WRITE).store_string(edited)
	var rig: FlankHitboxRig = load(FOLDER + "stubby_hitboxes.tres")
	var sizes := rig.sizes
	var doubled := sizes.duplicate()
	doubled[0] *= 2.0
	rig.sizes = doubled
	rig.head_scale = 0.9
	CharacterMenu.new().make([MODEL])
	equal(FileAccess.get_file_as_string(path), edited)
	equal(rig.sizes, sizes)
	near(rig.head_scale, 0.9, 0.001)


func test_a_file_that_is_no_rigged_model_gets_a_warning_and_no_scenes():
	expect_warning("clips.glb is not imported as a scene")
	CharacterMenu.new().make(["res://addons/flank/art/mannequin/clips.glb"])
	check(not FileAccess.file_exists("res://addons/flank/art/mannequin/clips_guard.tscn"))
