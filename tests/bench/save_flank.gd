extends "res://tests/bench/mansion_flank.gd"
## Quick saves and loads of the mansion, through a file, while it plays.

var _saves := FlankSaves.new()


func _draw_load() -> void:
	super()
	ticks = 600


func _populate() -> void:
	_saves.folder = "user://bench"
	_mansion.add_child(_saves)
	super()


func _step() -> void:
	if posmod(tick, 6) != 0:
		return
	var start := Time.get_ticks_usec()
	_player.world.save_state()
	record_ms("save_without_file_ms", start)
	start = Time.get_ticks_usec()
	_saves.quick_save()
	record_ms("save_ms", start)
	start = Time.get_ticks_usec()
	_saves.quick_load()
	record_ms("load_ms", start)


func _counts() -> Dictionary:
	return super().merged({"bytes": _player.world.save_state().size()})
