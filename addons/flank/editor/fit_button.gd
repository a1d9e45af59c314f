@tool
extends Button
## Fits hitboxes to an animator's skeleton, and gives it the result.

var animator: FlankAnimator


func _init() -> void:
	text = "Fit Hitboxes"
	tooltip_text = (
		"Fit capsules to the humanoid bones, and bake them for each stance and lean.\n"
		+ "Press it again after changing the character or its animations."
	)


func _ready() -> void:
	icon = load("res://addons/flank/icons/hitbox_rig.svg")
	add_theme_constant_override("icon_max_width", roundi(16 * EditorInterface.get_editor_scale()))


func _pressed() -> void:
	var rig := animator.fit_hitboxes()
	# The animator has logged what it lacks.
	if rig == null:
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Fit Hitboxes", UndoRedo.MERGE_DISABLE, animator)
	history.add_do_property(animator, &"hitbox_rig", rig)
	history.add_undo_property(animator, &"hitbox_rig", animator.hitbox_rig)
	history.commit_action()
