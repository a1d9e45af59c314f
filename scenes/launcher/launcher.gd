extends Node3D
## The showcase's menu. With `-- --autoplay` it goes straight to the range and plays it.
## With `--server`, `--host` or `--join`, or as a dedicated server, it goes to the arena.
## With `--battle` it goes to a scripted RTS match.
## With `--lobby`, or an invitation from Steam, it goes to the lobby.

const RANGE := "res://scenes/range/range.tscn"
const ARENA := "res://scenes/arena/arena.tscn"
const ONLINE := "res://scenes/online/online.tscn"
const Options := preload("res://addons/flank/menus/options.gd")
const Autoplay := preload("res://scenes/range/autoplay.gd")

## The arguments count once, so that the menu can be returned to.
static var _has_obeyed := false

@onready var _play: Button = %Play
@onready var _display: Node3D = $Display


func _ready() -> void:
	Options.load_once()
	for button: Button in _play.get_parent().find_children("*", "Button"):
		button.mouse_entered.connect(button.grab_focus)
		button.focus_entered.connect(
			(%About as Label).set_text.bind(button.accessibility_description)
		)
	_play.grab_focus()
	if _has_obeyed:
		return
	_has_obeyed = true
	if OS.has_feature("dedicated_server") or Array(OS.get_cmdline_user_args()).any(_goes_online):
		_open.call_deferred(ARENA)
	elif "--lobby" in OS.get_cmdline_user_args() or "+connect_lobby" in OS.get_cmdline_args():
		_open.call_deferred(ONLINE)
	elif "--classes" in OS.get_cmdline_user_args():
		_list_classes()
	elif "--battle" in OS.get_cmdline_user_args():
		_open.call_deferred("res://scenes/battle/battle.tscn")
	elif "--autoplay" in OS.get_cmdline_user_args():
		get_tree().root.add_child.call_deferred(Autoplay.new())
		_open.call_deferred(RANGE)


func _process(delta: float) -> void:
	_display.rotate_y(delta * 0.3)
	if not FlankSteam.pending_invite.is_empty():
		_open(ONLINE)


## For comparing an exported build with the editor's.
func _list_classes() -> void:
	for type in ClassDB.get_class_list():
		if type.begins_with("Flank") and ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			print("class ", type)
	get_tree().quit()


func _goes_online(argument: String) -> bool:
	return argument.get_slice("=", 0) in ["--server", "--host", "--join"]


func _open(scene_path: String) -> void:
	get_tree().change_scene_to_file(scene_path)


func _on_quit_pressed() -> void:
	get_tree().quit()
