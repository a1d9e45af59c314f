extends Node3D
## Plays each type's blows where they are seen, and answers the player's orders and news.

const Commander := preload("commander.gd")
const Speaker := preload("../sounds/speaker.gd")
const ORDERED := preload("../sounds/equip.wav")
const REFUSED := preload("../sounds/refused.wav")
const COMPLETED := preload("../sounds/beep.wav")
const RESEARCHED := preload("../sounds/chime.wav")
const ATTACKED := preload("../sounds/spotted.wav")
const COLLAPSED := preload("../sounds/splinter.wav")
## The least time between two of the same sound, in milliseconds.
const GAP := 110

@export var commander: Commander

var _voices: Dictionary[AudioStream, AudioStreamPlayer3D] = {}
var _free_at: Dictionary[AudioStream, int] = {}
var _voice := AudioStreamPlayer.new()

@onready var _lockstep := commander.view.find_lockstep()


func _ready() -> void:
	_voice.volume_db = -12.0
	add_child(_voice)
	commander.ordered.connect(Speaker.play.bind(_voice, ORDERED).unbind(1))
	commander.refused.connect(Speaker.play.bind(_voice, REFUSED).unbind(1))
	commander.view.blow_shown.connect(_on_blow_shown)
	_lockstep.order_refused.connect(_tell.bind(REFUSED))
	_lockstep.unit_completed.connect(_tell.bind(COMPLETED))
	_lockstep.researched.connect(_tell.bind(RESEARCHED))
	_lockstep.attacked.connect(_tell.bind(ATTACKED))
	_lockstep.unit_gone.connect(_on_unit_gone)


func _tell(event: FlankBattleEvent, sound: AudioStream) -> void:
	if event.player >= 0 and event.player == _lockstep.local_player:
		Speaker.play(_voice, sound)


func _on_blow_shown(event: FlankBattleEvent) -> void:
	var striker := _lockstep.get_unit(event.unit)
	if striker != null and striker.unit_type != null and striker.unit_type.attack_sound != null:
		_play_at(striker.unit_type.attack_sound, event.position)


func _on_unit_gone(event: FlankBattleEvent) -> void:
	var is_seen := _lockstep.get_sight(event.position) == FlankLockstep.SIGHT_VISIBLE
	if is_seen and _lockstep.get_product(event.subject).footprint > 0:
		_play_at(COLLAPSED, event.position)


func _play_at(sound: AudioStream, at: Vector3) -> void:
	if Time.get_ticks_msec() < _free_at.get(sound, 0):
		return
	_free_at[sound] = Time.get_ticks_msec() + GAP
	if sound not in _voices:
		_voices[sound] = AudioStreamPlayer3D.new()
		_voices[sound].unit_size = 12.0
		_voices[sound].max_polyphony = 4
		_voices[sound].volume_db = -6.0
		add_child(_voices[sound])
	_voices[sound].global_position = at
	_voices[sound].pitch_scale = randf_range(0.9, 1.1)
	Speaker.play(_voices[sound], sound)
