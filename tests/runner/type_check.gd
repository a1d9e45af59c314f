extends SceneTree
## Compiles the scripts named after `--`. Godot logs what is wrong with them.


func _initialize() -> void:
	for path: String in OS.get_cmdline_user_args():
		load(path)
	print("type check: done")
	quit()
