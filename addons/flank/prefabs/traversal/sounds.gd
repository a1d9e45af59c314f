extends AudioStreamPlayer3D
## The sounds of the FlankTraversal above it: rungs, scuffs, slides, splashes and strokes.

const Parts := preload("../player/parts.gd")
const Speaker := preload("../../sounds/speaker.gd")

const IN_WATER: Array[int] = [FlankTraversal.STATE_SWIMMING, FlankTraversal.STATE_DIVING]
## The metres from one rung to the next, and from one stroke to the next.
const RUNG := 0.6
const STROKE := 1.8

@export var rung: AudioStream
@export var scuff: AudioStream
@export var slide: AudioStream
@export var splash: AudioStream
@export var stroke: AudioStream

var _state := FlankTraversal.STATE_FREE

@onready var _actor := Parts.actor_of(self)


func _ready() -> void:
	(get_parent() as FlankTraversal).state_changed.connect(_on_state_changed)
	set_process(false)


func _process(_delta: float) -> void:
	var is_climbing := _state == FlankTraversal.STATE_CLIMBING
	if global_position.distance_to(_actor.global_position) > (RUNG if is_climbing else STROKE):
		_sound(rung if is_climbing else stroke)


func _sound(sound: AudioStream) -> void:
	global_position = _actor.global_position
	pitch_scale = randf_range(0.9, 1.1)
	Speaker.play(self, sound)


func _on_state_changed(change: FlankStateChange) -> void:
	var was_in_water := _state in IN_WATER
	_state = change.state
	set_process(_state == FlankTraversal.STATE_CLIMBING or _state in IN_WATER)
	match _state:
		FlankTraversal.STATE_CLIMBING:
			_sound(rung)
		FlankTraversal.STATE_VAULTING, FlankTraversal.STATE_MANTLING:
			_sound(scuff)
		FlankTraversal.STATE_SLIDING:
			_sound(slide)
		_ when _state in IN_WATER:
			_sound(stroke if was_in_water else splash)
