extends "res://tests/runner/case.gd"
## Each block of GDScript in a guide is the whole text of a script that CI runs.

## `test_characters_page.gd` runs the blocks of the remaining guide straight from the page.
const GUIDES := [
	"tutorial",
	"existing-game",
	"abilities",
	"guards",
	"tactics",
	"rts",
	"matches",
	"traversal",
	"own-weapons"
]
## The `starter` stage runs this project.
const STARTER := "res://godot-project"


func test_the_guides_print_only_scripts_that_are_run() -> void:
	var texts := _used_files().values()
	var blocks := RegEx.create_from_string(r"(?ms)^```gdscript\n(.*?)^```$")
	for guide in GUIDES:
		var found := blocks.search_all(FileAccess.get_file_as_string("res://docs/%s.md" % guide))
		check(not found.is_empty(), "%s.md has code" % guide)
		for block in found:
			var code := block.get_string(1)
			check(code in texts, "%s.md prints a script that no test uses:\n%s" % [guide, code])


## The text, by path, of the tests and of each script, scene and resource that they lead to.
func _used_files() -> Dictionary:
	var references := RegEx.create_from_string(r'"([\w:/.-]+\.(?:gd|tscn|tres))"')
	var pending := [STARTER.path_join("level.tscn")]
	for folder in ["res://tests/demo", "res://tests/nodes"]:
		for file in DirAccess.get_files_at(folder):
			if file.match("test_*.gd"):
				pending.append(folder.path_join(file))
	var used := {}
	while not pending.is_empty():
		var path: String = pending.pop_back()
		if path in used or not FileAccess.file_exists(path):
			continue
		used[path] = FileAccess.get_file_as_string(path)
		for found in references.search_all(used[path]):
			pending.append(_resolve(found.get_string(1), path))
	return used


func _resolve(path: String, from: String) -> String:
	if path.is_relative_path():
		return from.get_base_dir().path_join(path).simplify_path()
	return STARTER.path_join(path.trim_prefix("res://")) if from.begins_with(STARTER) else path
