extends RefCounted
## The player's options: their values, their file, and what they do to the engine.
##
## Nodes of the group `flank_options` have `apply_options()` called after each change.

const Bindings := preload("bindings.gd")

const VERSION := 1
const GROUP := &"flank_options"
## Each has its default, and a number its least and its most.
const LIMITS: Dictionary[String, Array] = {
	"mouse_sensitivity": [0.1, 0.01, 0.5],
	"stick_speed": [200.0, 60.0, 600.0],
	"invert_y": [false],
	"field_of_view": [72.0, 50.0, 110.0],
	"toggle_aim": [false],
	"toggle_crouch": [true],
	"aim_assist": [0.5, 0.0, 1.0],
	"rumble": [1.0, 0.0, 1.0],
	"master_volume": [1.0, 0.0, 1.0],
	"effects_volume": [1.0, 0.0, 1.0],
	"interface_volume": [1.0, 0.0, 1.0],
	"captions": [false],
	"palette": [0, 0, 2],
}
const BUSES: Dictionary[StringName, String] = {
	&"Master": "master_volume", &"Effects": "effects_volume", &"Interface": "interface_volume"
}
## The colours of the teams: the usual ones, some that the colour-blind tell apart, and stark ones.
const PALETTES: Array[String] = [
	"3d94e0 e04a38 55b04f e6b326 a35fd0 f27d26 3cc8c0 e87ab8",
	"0072d8 f0a000 56d4f0 f0e442 cc79a7 d55e00 009e73 ffffff",
	"00ffff ffff00 ff00ff ffffff 00ff00 ff6000 8090ff ff0000",
]

static var path := "user://options.json"
## What went wrong with the file, for the player to read, or nothing.
static var notice := ""
static var _values: Dictionary[String, Variant] = {}
static var _is_loaded := false


static func read(key: String) -> Variant:
	load_once()
	return _values.get(key, LIMITS[key][0])


## Sets an option, within its limits. It is kept by `save`.
static func write(key: String, value: Variant) -> void:
	load_once()
	_values[key] = _fitted(key, value)
	apply()


static func team_color(team: int) -> Color:
	var colors := PALETTES[read("palette")].split(" ")
	return Color(colors[team % colors.size()]) if team >= 0 else Color(0.92, 0.92, 0.92)


static func load_once() -> void:
	if not _is_loaded:
		load_file()


## A file that is damaged is set aside, and the defaults count.
static func load_file() -> void:
	_is_loaded = true
	_values.clear()
	notice = ""
	Bindings.restore_defaults()
	var json := JSON.new()
	if FileAccess.file_exists(path):
		var text := FileAccess.get_file_as_string(path)
		if json.parse(text) != OK or not _take(json.data):
			_values.clear()
			DirAccess.rename_absolute(path, path + ".damaged")
			notice = "The options could not be read, so they are back at their defaults."
	apply()


static func save() -> Error:
	var stored := {"version": VERSION, "values": _values, "bindings": Bindings.changed()}
	var text := JSON.stringify(stored, "\t") + "\n"
	var error := FlankSaves.write_file(path, text.to_utf8_buffer())
	notice = "" if error == OK else "The options could not be saved."
	return error


static func restore_defaults() -> void:
	_values.clear()
	Bindings.restore_defaults()
	apply()


static func apply() -> void:
	for bus in BUSES:
		if AudioServer.get_bus_index(bus) < 0:
			AudioServer.add_bus()
			AudioServer.set_bus_name(AudioServer.bus_count - 1, bus)
		AudioServer.set_bus_volume_linear(AudioServer.get_bus_index(bus), read(BUSES[bus]))
	(Engine.get_main_loop() as SceneTree).call_group(GROUP, &"apply_options")


static func _fitted(key: String, value: Variant) -> Variant:
	var limits := LIMITS[key]
	value = type_convert(value, typeof(limits[0]))
	return clamp(value, limits[1], limits[2]) if limits.size() > 1 else value


## Options that it does not know are kept as they are.
static func _take(stored: Variant) -> bool:
	if stored is not Dictionary or stored.get("version") is not float:
		return false
	if stored.get("values") is not Dictionary or stored.get("bindings") is not Dictionary:
		return false
	for key: String in stored.values:
		var value: Variant = stored.values[key]
		if key in LIMITS and not (value is bool if LIMITS[key][0] is bool else value is float):
			return false
		_values[key] = _fitted(key, value) if key in LIMITS else value
	return Bindings.take(stored.bindings)
