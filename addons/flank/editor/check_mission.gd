extends SceneTree
## Checks the mission of a saved scene. It exits with 1 if that has a fault.
## godot --headless -s addons/flank/editor/check_mission.gd -- res://level.tscn

const PREFIX := "Mission fault: "


func _initialize() -> void:
	var faults := await _check("".join(OS.get_cmdline_user_args()))
	for fault in faults:
		print(PREFIX, fault)
	quit(0 if faults.is_empty() else 1)


func _check(path: String) -> PackedStringArray:
	if not ResourceLoader.exists(path, "PackedScene"):
		return ['there is no scene at "%s"' % path]
	if change_scene_to_file(path) != OK:
		return ['the scene "%s" cannot be loaded' % path]
	await scene_changed
	var operations := root.find_children("*", "FlankOperation", true, false)
	if operations.is_empty():
		return ["the scene has no FlankOperation"]
	return (operations[0] as FlankOperation).check_mission()
