@tool
extends RefCounted
## Keeps the project's abilities, effects and attributes loaded, so that their names are known.

const TYPES: Array[StringName] = [&"FlankAbility", &"FlankEffect", &"FlankAttribute"]

var _loaded: Array[Resource] = []
var _is_stale := true


func _init() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_on_filesystem_changed)


## It is cheap unless a file has changed since the last call.
func keep_loaded() -> void:
	if _is_stale:
		_is_stale = false
		_loaded = _load_under(EditorInterface.get_resource_filesystem().get_filesystem())


func _load_under(folder: EditorFileSystemDirectory) -> Array[Resource]:
	var found: Array[Resource] = []
	for file in folder.get_file_count():
		if folder.get_file_type(file) in TYPES:
			found.append(load(folder.get_file_path(file)))
	for child in folder.get_subdir_count():
		found.append_array(_load_under(folder.get_subdir(child)))
	return found


func _on_filesystem_changed() -> void:
	_is_stale = true
