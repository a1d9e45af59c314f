@tool
extends Button
## Generates cover anchors for the edited scene.

const AnchorPlacement := preload("anchor_placement.gd")


func _init() -> void:
	text = "Generate Cover Anchors"
	tooltip_text = (
		"Generate cover anchors along the walls of this scene.\n"
		+ "Anchors generated earlier are replaced. To keep one, remove its metadata."
	)


func _ready() -> void:
	icon = load("res://addons/flank/icons/cover_anchor.svg")
	add_theme_constant_override("icon_max_width", roundi(16 * EditorInterface.get_editor_scale()))


func _pressed() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var refusal := AnchorPlacement.refusal(scene)
	if not refusal.is_empty():
		_tell(refusal, EditorToaster.SEVERITY_WARNING)
		return
	var anchors := FlankCoverAnchor.generate(scene)
	AnchorPlacement.place(scene, anchors)
	if anchors.is_empty():
		_tell(
			"Found no cover. It needs walls and a floor that have collision.",
			EditorToaster.SEVERITY_WARNING
		)
	else:
		_tell("Generated %d cover anchors." % anchors.size(), EditorToaster.SEVERITY_INFO)


static func _tell(message: String, severity: EditorToaster.Severity) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, severity)
