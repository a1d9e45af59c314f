extends "res://tests/bench/bench.gd"
## The showcase's campaign goes back and forth between two missions, with N more objectives and
## triggers in each. A frame is timed apart from those in which a level is changed.

const STAY := 240

var _folder := DirAccess.create_temp("bench")
var _campaign: FlankCampaign = load("res://scenes/campaign/campaign.tscn").instantiate()
var _asked := 0
var _frame_began := 0
var _longest := 0


func _draw_load() -> void:
	level = null
	ticks = STAY * 8


func _populate() -> void:
	is_ready = false
	_campaign.folder = _folder.get_current_dir()
	_campaign.child_entered_tree.connect(_add_objectives, CONNECT_DEFERRED)
	_campaign.mission_loaded.connect(_on_mission_loaded)
	add_child(_campaign)
	_campaign.start()


func _process(_delta: float) -> void:
	var now := Time.get_ticks_usec()
	_longest = maxi(_longest, now - _frame_began)
	_frame_began = now


func _step() -> void:
	record_frame()
	if tick > 0 and tick % STAY == 0:
		is_ready = false
		_asked = Time.get_ticks_usec()
		_longest = 0
		_campaign.go_to(&"relay" if "harbour" in _campaign.mission.scene else &"harbour")
		record_ms("save_ms", _asked)


func _counts() -> Dictionary:
	return {"changes": _campaign.get_played().size()}


func _on_mission_loaded(_event: FlankCampaignEvent) -> void:
	_campaign.operation.skip_cutscene()
	record_ms("change_ms", _asked)
	record("longest_change_frame_ms", _longest / 1000.0)
	_last_frame = Time.get_ticks_usec()
	is_ready = true


func _add_objectives(child: Node) -> void:
	for index in n if child == _campaign.level else 0:
		var node: Node3D = FlankLevelTrigger.new() if index % 2 else FlankObjective.new()
		node.set(&"is_hidden", true)
		node.position = Vector3(100 + index % 40 * 4, 0, index * -0.1)
		child.add_child(node)
