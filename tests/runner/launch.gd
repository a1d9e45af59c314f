@tool
extends Node
## Opened in the editor, makes the script named by `-- --launch=FILE` the editor's main loop.
##
## `--editor --script` does the same, but leaks a scene tree, which would hide real leaks.


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--launch=") and get_tree().get_script() == null:
			var folder := scene_file_path.get_base_dir()
			get_tree().set_script(load(folder.path_join(argument.trim_prefix("--launch="))))
			get_tree().call_deferred(&"_initialize")
