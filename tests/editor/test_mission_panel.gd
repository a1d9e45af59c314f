@tool
extends "editor_case.gd"

const OUTPOST := "res://scenes/outpost/outpost.tscn"
const MissionGraph := preload("res://addons/flank/editor/mission_graph.gd")
const MissionPanel := preload("res://addons/flank/editor/mission_panel.gd")


func test_the_inspector_of_an_operation_has_the_buttons():
	await open_scene()
	EditorInterface.edit_node(add(FlankOperation.new()))
	await settle()
	equal(controls(EditorInterface.get_inspector(), "mission_panel.gd").size(), 1)


func test_the_check_finds_a_key_behind_its_own_lock_and_a_missing_scene():
	equal(MissionPanel.faults_of(OUTPOST), PackedStringArray())
	var level: Node = load(OUTPOST).instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
	level.get_node("Keycard").position = Vector3(-3, 0, -40)
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	var path := "user://locked_in.tscn"
	ResourceSaver.save(packed, path)
	var faults := MissionPanel.faults_of(path)
	equal(faults.size(), 2)
	check('"Mission/Steps/Find" needs more of the item "keycard"' in faults[0], faults[0])
	check('"Mission/Steps/Hack" cannot be reached' in faults[1], faults[1])
	DirAccess.remove_absolute(path)
	equal(Array(MissionPanel.faults_of(path)), ['there is no scene at "%s"' % path])


func test_the_graph_joins_each_cause_to_its_effect():
	var level: Node = load(OUTPOST).instantiate()
	var graph := MissionGraph.new()
	add_child(graph)
	graph.draw_level(level)
	var links := graph.get_links().map(" > ".join)
	for link in [
		"Find > Hack", "Hack > Leave", "Terminal > Hack", "Hack > Hacked", "Hacked > Director"
	]:
		check(link in links, link)
	level.free()
