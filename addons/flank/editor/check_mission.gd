extends SceneTree
## Checks the mission of a saved scene, or each of a campaign. It exits with 1 if that has a fault.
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
	var scene: PackedScene = load(path)
	var level := scene.instantiate() if scene != null else null
	if level == null:
		return ['the scene "%s" cannot be loaded' % path]
	var campaigns := (
		[level] if level is FlankCampaign else level.find_children("*", "FlankCampaign")
	)
	if not campaigns.is_empty():
		var faults := await _check_campaign(campaigns[0])
		level.free()
		return faults
	change_scene_to_node(level)
	await scene_changed
	var operations := root.find_children("*", "FlankOperation", true, false)
	if operations.is_empty():
		return ["the scene has no FlankOperation"]
	return (operations[0] as FlankOperation).check_mission()


func _check_campaign(campaign: FlankCampaign) -> PackedStringArray:
	var faults := campaign.check_campaign()
	for mission: FlankChapter in campaign.missions if faults.is_empty() else []:
		var path := ResourceUID.ensure_path(mission.scene) if mission != null else ""
		for fault in await _check(path) if path else PackedStringArray():
			faults.append("%s: %s" % [path.get_file(), fault])
	return faults
