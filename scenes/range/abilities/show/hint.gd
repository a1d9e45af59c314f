extends CanvasLayer
## Shows when the dash is ready, and tells a burning player what to do.

@export var actor: FlankActor
@export var dash: FlankAbility

@onready var _charge: ProgressBar = %Charge
@onready var _panel: Control = %Dash
@onready var _alarm: Control = %Alarm
@onready var _glow: Control = %Glow


func _ready() -> void:
	actor.cue_raised.connect(_on_cue_raised)
	actor.state_loaded.connect(_show_alarm)
	actor.respawned.connect(_show_alarm.unbind(1))


func _process(delta: float) -> void:
	visible = actor.is_locally_controlled()
	var left := actor.get_cooldown(dash.ability_name)
	_charge.value = 1.0 - left / dash.cooldown_seconds
	_panel.modulate.a = 0.55 if left > 0.0 else 1.0
	_glow.modulate.a = move_toward(_glow.modulate.a, 0.0, delta * 1.8)
	_glow.visible = _glow.modulate.a > 0.0


func _show_alarm() -> void:
	_alarm.visible = actor.has_tag(&"state.burning")


func _on_cue_raised(cue: FlankCue) -> void:
	_show_alarm()
	match cue.cue_name:
		&"dashed":
			_glow.modulate = Color(0.75, 0.9, 1.0, 0.6)
		&"ignited", &"flared":
			_glow.modulate = Color(1.0, 0.5, 0.1, 1.0)
