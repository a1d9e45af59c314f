@tool
extends PopupMenu
## The menu that begins a mission from the template of a genre.

const FOLDER := "res://addons/flank/templates/missions"
const TITLES: Dictionary[String, String] = {
	"shooter": "Shooter: keycard, hack, extraction",
	"stealth": "Stealth: get in and out unseen",
	"tactics": "Squad tactics: a party against guards",
	"rescue": "Rescue: clear a house, and secure the hostage",
	"defence": "Defence: hold out against the director",
}


func _init() -> void:
	for genre in TITLES:
		add_item(TITLES[genre] + "...")
	index_pressed.connect(func(index: int) -> void: _ask_for_path(TITLES.keys()[index]))


## Writes a copy of a template that shares nothing with it, and opens that.
static func create(genre: String, path: String) -> Error:
	var text := FileAccess.get_file_as_string(FOLDER.path_join(genre + ".tscn"))
	var error := FlankSaves.write_file(path, text.to_utf8_buffer())
	if error != OK:
		push_error('The mission "%s" cannot be written: %s.' % [path, error_string(error)])
		return error
	EditorInterface.get_resource_filesystem().update_file(path)
	EditorInterface.open_scene_from_path(path)
	return OK


func _ask_for_path(genre: String) -> void:
	var dialog := EditorFileDialog.new()
	dialog.add_filter("*.tscn", "Scene")
	dialog.current_file = genre + "_mission.tscn"
	dialog.file_selected.connect(func(path: String) -> void: create(genre, path))
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.popup_dialog_centered_ratio(dialog, 0.6)
