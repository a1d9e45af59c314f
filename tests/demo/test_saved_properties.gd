extends "res://tests/runner/case.gd"
## Godot drops a saved property that its class does not have, and logs nothing.

const FOLDERS := ["res://addons/flank", "res://scenes", "res://godot-project"]


func test_every_saved_property_of_a_flank_class_exists() -> void:
	var sections := RegEx.create_from_string(r'(?m)^\[(\w+)(?:.*? type="(\w+)")?.*\]\n((?:.+\n)*)')
	var assignments := RegEx.create_from_string(r"(?m)^(\w+) = ")
	for path in _saved_files(FOLDERS):
		var file_type := ""
		for section in sections.search_all(FileAccess.get_file_as_string(path)):
			var type := section.get_string(2)
			if section.get_string(1) == "gd_resource":
				file_type = type
			elif section.get_string(1) == "resource":
				type = file_type
			var body := section.get_string(3)
			if not type.begins_with("Flank") or "script = " in body:
				continue
			var known := ClassDB.class_get_property_list(type).map(func(entry): return entry.name)
			for assignment in assignments.search_all(body):
				var property := assignment.get_string(1)
				check(property in known, "%s: %s.%s" % [path, type, property])


func _saved_files(folders: Array) -> PackedStringArray:
	var paths := PackedStringArray()
	for folder: String in folders:
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() in ["tscn", "tres"]:
				paths.append(folder.path_join(file))
		for child in DirAccess.get_directories_at(folder):
			if child not in [".godot", "addons"]:
				paths.append_array(_saved_files([folder.path_join(child)]))
	return paths


func test_no_scene_changes_a_part_of_an_instance_that_an_export_would_drop():
	var changed := RegEx.create_from_string('\\[node name="[^"]*" parent="([^"]*)"(?!.*instance=)')
	var folders := ["res://addons/flank", "res://scenes"]
	var dropped := []
	var seen := 0
	for folder in folders:
		folders.append_array(Array(DirAccess.get_directories_at(folder)).map(folder.path_join))
		for file in Array(DirAccess.get_files_at(folder)).filter(
			func(it): return it.ends_with(".tscn")
		):
			var text := FileAccess.get_file_as_string(folder.path_join(file))
			var state: SceneState = load(folder.path_join(file)).get_state()
			var instances := range(1, state.get_node_count()).filter(state.get_node_instance).map(
				func(at): return str(state.get_node_path(at)).trim_prefix("./")
			)
			for found in changed.search_all(text):
				var parent := found.get_string(1)
				seen += int(parent in instances)
				if parent in instances and '[editable path="%s"]' % parent not in text:
					dropped.append(file + ": " + parent)
	equal([dropped, seen > 20], [[], true])
