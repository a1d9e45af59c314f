@tool
extends "editor_case.gd"

const CHARACTER := preload("res://addons/flank/prefabs/third_person_player.tscn")


func test_the_button_assigns_a_rig_and_undo_takes_it_back():
	await open_scene()
	var character := add(CHARACTER.instantiate())
	var animator: FlankAnimator = character.find_children("*", "FlankAnimator")[0]
	var before := animator.hitbox_rig
	await _press_for(animator)
	var fitted := animator.hitbox_rig
	check(fitted != null and fitted != before)
	history_of(scene).undo()
	equal(animator.hitbox_rig, before)
	history_of(scene).redo()
	equal(animator.hitbox_rig, fitted)


func test_without_a_skeleton_the_rig_is_kept():
	await open_scene()
	var rig := FlankHitboxRig.new()
	var animator := add(FlankAnimator.new(), {hitbox_rig = rig}, add(FlankActor.new()))
	expect_error("keleton")
	await _press_for(animator)
	equal(animator.hitbox_rig, rig)


func _press_for(animator: FlankAnimator) -> void:
	EditorInterface.edit_node(animator)
	await settle()
	controls(EditorInterface.get_inspector(), "fit_button.gd")[0]._pressed()
