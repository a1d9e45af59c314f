extends Control
## The page that lists the latest matches, and their folder.

signal chosen(path: String)

const KEPT := 8

static var folder := "user://match_replays"


func _ready() -> void:
	visibility_changed.connect(_list)


## The newest first.
static func paths() -> Array:
	var names := (
		Array(DirAccess.get_files_at(folder)) if DirAccess.dir_exists_absolute(folder) else []
	)
	names = names.filter(func(title: String) -> bool: return title.ends_with(".replay"))
	names.reverse()
	return names.map(func(title: String) -> String: return folder.path_join(title))


## Makes room for one more.
static func new_path(ruleset: String) -> String:
	DirAccess.make_dir_recursive_absolute(folder)
	for old: String in paths().slice(KEPT - 1):
		DirAccess.remove_absolute(old)
	var moment := Time.get_datetime_string_from_system(false, true).replace(":", ".")
	return folder.path_join("%s %s.replay" % [moment, ruleset])


func _list() -> void:
	for old in %ReplayList.get_children():
		%ReplayList.remove_child(old)
		old.queue_free()
	for path: String in paths() if visible else []:
		var title := path.get_file().get_basename()
		var button := Button.new()
		button.text = (
			"%s    %s" % [title.left(16).replace(".", ":"), tr(title.substr(20).capitalize())]
		)
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.pressed.connect(chosen.emit.bind(path))
		%ReplayList.add_child(button)
