extends SceneTree
## Checks the mission of a saved scene, or each of a campaign. It exits with 1 if that has a fault.
## godot --headless -s addons/flank/editor/check_mission.gd -- res://level.tscn

const PREFIX := "Mission fault: "
## A script may set any flag, so one that no action sets is a fault only if it is this like another.
const LIKENESS := 0.6

## The items that the missions so far have had, and the flags that their actions set.
var _items: Dictionary[StringName, int] = {}
var _flags: Dictionary[StringName, bool] = {}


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
	var operations := _all("FlankOperation")
	if operations.is_empty():
		return ["the scene has no FlankOperation"]
	for input: Node in _all("FlankPlayerInput").slice(0, 1):
		for item in _items:
			(input.get_parent() as FlankActor).give_item(item, _items[item])
	var faults := (operations[0] as FlankOperation).check_mission()
	for pickup: FlankPickup in _all("FlankPickup"):
		if pickup.kind == FlankPickup.KIND_ITEM and pickup.item:
			_items[pickup.item] = _items.get(pickup.item, 0) + pickup.item_count
	for action: FlankLevelAction in _all("FlankLevelAction"):
		_flags[action.flag] = true
	for trigger: FlankLevelTrigger in _all("FlankLevelTrigger"):
		faults += _check_flag(trigger.flag, '"%s"' % level.get_path_to(trigger))
	return faults


func _all(type: String) -> Array[Node]:
	return root.find_children("*", type, true, false)


func _check_flag(flag: StringName, user: String) -> PackedStringArray:
	for other: StringName in _flags if flag and flag not in _flags else {}:
		if flag.to_lower().similarity(other.to_lower()) >= LIKENESS:
			return [
				'%s waits for the flag "%s", and the one that is set is "%s"' % [user, flag, other]
			]
	return []


func _check_campaign(campaign: FlankCampaign) -> PackedStringArray:
	var faults := campaign.check_campaign()
	for mission: FlankChapter in campaign.missions if faults.is_empty() else []:
		var path := ResourceUID.ensure_path(mission.scene) if mission != null else ""
		for fault in await _check(path) if path else PackedStringArray():
			faults.append("%s: %s" % [path.get_file(), fault])
		for branch: FlankBranch in mission.branches.filter(is_instance_valid) if path else []:
			faults += _check_flag(branch.flag, "a branch of " + path.get_file())
		if not campaign.carries_inventory:
			_items.clear()
	return faults
