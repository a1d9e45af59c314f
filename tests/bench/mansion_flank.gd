extends "res://tests/bench/bench.gd"
## The mansion demo with N guests, while the player walks up and down the ballroom in uniform.

var _mansion: Node3D = load("res://scenes/mansion/mansion.tscn").instantiate()
var _player: FlankActor = _mansion.get_node("Player")
var _guests: FlankCrowd = _mansion.get_node("People/Guests")


func _draw_load() -> void:
	level = null
	tick = -300
	ticks = 1800


func _populate() -> void:
	_guests.count = n
	_player.position = Vector3(0, 0, -4)
	_player.disguise = load("res://scenes/mansion/uniform.tres")
	add_child(_mansion)
	Input.action_press(&"flank_forward")
	Input.action_press(&"flank_walk")


func _step() -> void:
	record_frame()
	_player.look_angles = Vector2(0.0 if posmod(tick + 300, 840) < 420 else 180.0, 0.0)


func _counts() -> Dictionary:
	return {
		"guards": _mansion.find_children("*", "FlankGuard").size(),
		"lights": _mansion.find_children("*", "FlankLight").size(),
		"heroes": _guests.get_tiers().count(FlankCrowd.TIER_HERO),
		"walking": _guests.get_activities().count(FlankCrowd.ACTIVITY_WALKING),
	}
