extends "res://tests/runner/case.gd"


func test_the_tutorial_prints_the_starter_projects_script() -> void:
	var script := FileAccess.get_file_as_string("res://godot-project/level.gd")
	check(not script.is_empty())
	check(script in FileAccess.get_file_as_string("res://docs/tutorial.md"))
