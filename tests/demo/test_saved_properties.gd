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
