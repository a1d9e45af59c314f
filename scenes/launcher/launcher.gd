extends Node3D
## The showcase's menu. With `-- --autoplay` it goes straight to the range and plays it.
## With `--server`, `--host` or `--join` it goes to the arena.
## With `--battle` it goes to a scripted RTS match.

const RANGE := "res://scenes/range/range.tscn"
const ARENA := "res://scenes/arena/arena.tscn"
const Autoplay := preload("res://scenes/range/autoplay.gd")

## The arguments count once, so that the menu can be returned to.
static var _has_obeyed := false

@onready var _play: Button = %Play
@onready var _display: Node3D = $Display


func _ready() -> void:
	_play.grab_focus()
	if _has_obeyed:
		return
	_has_obeyed = true
	if Array(OS.get_cmdline_user_args()).any(_goes_online):
		_open.call_deferred(ARENA)
	elif "--battle" in OS.get_cmdline_user_args():
		_open.call_deferred("res://scenes/battle/battle.tscn")
	elif "--autoplay" in OS.get_cmdline_user_args():
		get_tree().root.add_child.call_deferred(Autoplay.new())
		_open.call_deferred(RANGE)


func _process(delta: float) -> void:
	_display.rotate_y(delta * 0.3)


func _goes_online(argument: String) -> bool:
	return argument.get_slice("=", 0) in ["--server", "--host", "--join"]


func _open(scene_path: String) -> void:
	get_tree().change_scene_to_file(scene_path)


func _on_quit_pressed() -> void:
	get_tree().quit()
