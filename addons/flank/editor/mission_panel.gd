@tool
extends VBoxContainer
## The buttons that check a mission and draw it.

const Check := preload("check_mission.gd")
const MissionGraph := preload("mission_graph.gd")

var _verdict := Label.new()


func _init(is_campaign := false) -> void:
	if is_campaign:
		_add_button("Check Campaign", "Save the scene, and check each of its missions.", check)
	else:
		_add_mission_buttons()
	_verdict.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(_verdict)


func _add_mission_buttons() -> void:
	_add_button(
		"Check Mission", "Save the scene, run it with no window, and list its faults.", check
	)
	_add_button(
		"Show Graph", "Draw the objectives and the triggers, and what joins them.", _show_graph
	)


## The faults of a saved scene. A level is simulated only in a running game, so it starts one.
static func faults_of(path: String) -> PackedStringArray:
	var project := ProjectSettings.globalize_path("res://")
	var script := (Check as GDScript).resource_path
	var output: Array[String] = []
	var arguments := [
		"--headless", "--quit-after", "6000", "--path", project, "-s", script, "--", path
	]
	var code := OS.execute(OS.get_executable_path(), arguments, output, true)
	var faults := PackedStringArray()
	for line in "".join(output).split("\n"):
		if line.begins_with(Check.PREFIX):
			faults.append(line.trim_prefix(Check.PREFIX).strip_edges())
	if faults.is_empty() and code != 0:
		faults.append("the scene did not run. Play it to see why.")
	return faults


func check() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root.scene_file_path.is_empty() or EditorInterface.save_scene() != OK:
		_verdict.text = "Save the scene first."
		return
	var faults := faults_of(root.scene_file_path)
	_verdict.text = "\n\n".join(faults) if faults else "No fault was found."


func _add_button(text: String, hint: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.tooltip_text = hint
	button.pressed.connect(action)
	add_child(button)


func _show_graph() -> void:
	var window := AcceptDialog.new()
	var graph := MissionGraph.new()
	window.title = "Objectives and Triggers"
	window.exclusive = false
	window.add_child(graph)
	window.canceled.connect(window.queue_free)
	window.confirmed.connect(window.queue_free)
	graph.chosen.connect(EditorInterface.edit_node)
	graph.draw_level(EditorInterface.get_edited_scene_root())
	EditorInterface.popup_dialog_centered_ratio(window, 0.7)
