@tool
extends EditorContextMenuPlugin
## Adds Make Flank Characters to the menu of a model in the FileSystem dock.

const CharacterScenes := preload("character_scenes.gd")

const TITLE := "Make Flank Characters"
const MODELS: Array[String] = ["glb", "gltf", "fbx", "blend", "dae"]


func _popup_menu(paths: PackedStringArray) -> void:
	if not _models(paths).is_empty():
		add_context_menu_item(TITLE, make, load("res://addons/flank/icons/hitbox_rig.svg"))


## Writes the scenes for each model among some files, and says what came of it.
func make(paths: PackedStringArray) -> void:
	var toaster := EditorInterface.get_editor_toaster()
	for path in _models(paths):
		var scenes := CharacterScenes.new(path)
		var problem := scenes.write(EditorInterface.get_base_control())
		if problem:
			push_warning(problem)
			toaster.push_toast(problem, EditorToaster.SEVERITY_WARNING)
			continue
		for file in scenes.written:
			EditorInterface.get_resource_filesystem().update_file(file)
		var message := "Wrote %s." % _list(scenes.written)
		if not scenes.kept.is_empty():
			message += " Kept %s. Delete a scene to have it written anew." % _list(scenes.kept)
		toaster.push_toast(message)


func _models(paths: PackedStringArray) -> PackedStringArray:
	return Array(paths).filter(
		func(path: String) -> bool: return path.get_extension().to_lower() in MODELS
	)


func _list(paths: PackedStringArray) -> String:
	return ", ".join(Array(paths).map(func(path: String) -> String: return path.get_file()))
