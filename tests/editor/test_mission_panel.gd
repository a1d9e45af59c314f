@tool
extends "editor_case.gd"

const OUTPOST := "res://scenes/outpost/outpost.tscn"
const MissionGraph := preload("res://addons/flank/editor/mission_graph.gd")
const MissionTemplates := preload("res://addons/flank/editor/mission_templates.gd")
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


func test_the_check_of_a_campaign_goes_through_its_missions():
	var campaign := FlankCampaign.new()
	campaign.missions = [FlankChapter.new()]
	var path := "user://checked_campaign.tscn"
	var faults := []
	for scene in [OUTPOST, "res://scenes/range/range.tscn", "res://gone.tscn"]:
		campaign.missions[0].scene = scene
		var packed := PackedScene.new()
		packed.pack(campaign)
		ResourceSaver.save(packed, path)
		faults.append("".join(MissionPanel.faults_of(path)))
	campaign.free()
	DirAccess.remove_absolute(path)
	var missing := 'the mission "gone" has no scene at "res://gone.tscn"'
	equal(faults, ["", "range.tscn: the scene has no FlankOperation", missing])


func test_the_tools_menu_makes_a_mission_from_each_template():
	var menus := get_tree().root.find_children("*", "PopupMenu", true, false)
	check(menus.any(func(menu): return menu.get_script() == MissionTemplates))
	for genre in MissionTemplates.TITLES:
		var path := "res://tests/editor/new_%s.tscn" % genre
		equal(MissionTemplates.create(genre, path), OK)
		await settle()
		var root := EditorInterface.get_edited_scene_root()
		equal(
			[root.scene_file_path, root.get_node("Mission").get_class()], [path, "FlankOperation"]
		)
		EditorInterface.close_scene()
		DirAccess.remove_absolute(path)
		EditorInterface.get_resource_filesystem().update_file(path)


func test_the_check_of_a_campaign_finds_a_misspelt_flag():
	var campaign: FlankCampaign = load("res://scenes/campaign/campaign.tscn").instantiate()
	var missions := campaign.missions.map(
		func(mission): return mission.duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
	)
	campaign.free()
	missions[0].branches[0].flag = &"has_keycrad"
	campaign = FlankCampaign.new()
	campaign.missions = missions
	var packed := PackedScene.new()
	packed.pack(campaign)
	campaign.free()
	var path := "user://misspelt_campaign.tscn"
	ResourceSaver.save(packed, path)
	var fault := 'waits for the flag "has_keycrad", and the one that is set is "has_keycard"'
	equal(Array(MissionPanel.faults_of(path)), ["a branch of harbour.tscn " + fault])
	DirAccess.remove_absolute(path)
