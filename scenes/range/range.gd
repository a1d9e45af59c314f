extends Node3D
## The shooting range: its help, its debug view, and getting the player back on their feet.

const LAUNCHER := "res://scenes/launcher/launcher.tscn"

@onready var _world: FlankWorld = $World
@onready var _player: FlankActor = $Player
@onready var _help: Control = %Help
@onready var _paused: Control = %MouseFree
@onready var _respawn_timer: Timer = $RespawnTimer
@onready var _start := _player.global_position


func _process(_delta: float) -> void:
	_paused.visible = Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
	if _player.global_position.y < -20.0:
		_player.teleport(_start)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_help"):
		_help.visible = not _help.visible
	elif event.is_action_pressed(&"showcase_debug"):
		_world.debug_draw = not _world.debug_draw
	elif event.is_action_pressed(&"showcase_menu"):
		get_tree().change_scene_to_file(LAUNCHER)


func _on_player_died(_damage: FlankDamage) -> void:
	_respawn_timer.start()


func _on_respawn_timer_timeout() -> void:
	_player.respawn(_start)
