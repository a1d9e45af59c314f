extends PanelContainer
## A replay's controls: play and pause, speed, whose fog, and a slider to seek. It hides otherwise.

const Parts := preload("parts.gd")
const SPEEDS: Array[float] = [1.0, 2.0, 4.0, 8.0, 16.0, 0.5]

@export var lockstep: FlankLockstep

var slider := HSlider.new()

var _play: Button
var _speed: Button
var _viewer: Button
var _time: Label
var _is_dragging := false


func _ready() -> void:
	var row := HBoxContainer.new()
	add_child(row)
	_play = _button(row, func() -> void: lockstep.paused = not lockstep.paused)
	_speed = _button(row, _next_speed)
	_viewer = _button(row, _next_viewer)
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_FILL
	slider.focus_mode = FOCUS_NONE
	slider.value_changed.connect(func(tick: float) -> void: lockstep.seek(int(tick)))
	slider.drag_started.connect(func() -> void: _is_dragging = true)
	slider.drag_ended.connect(func(_has_changed: bool) -> void: _is_dragging = false)
	row.add_child(slider)
	_time = Parts.label(row, "")


func _process(_delta: float) -> void:
	var span := lockstep.replay_span
	visible = span.y > 0
	if not visible:
		return
	slider.set_block_signals(true)
	slider.max_value = span.y
	slider.min_value = span.x
	slider.value = slider.value if _is_dragging else float(lockstep.tick)
	slider.set_block_signals(false)
	var viewer := lockstep.viewing_player
	_play.text = "Play" if lockstep.paused else "Pause"
	_speed.text = "%s x" % String.num(lockstep.speed).trim_suffix(".0")
	_viewer.text = "No fog" if viewer < 0 else Parts.player_name(viewer, lockstep)
	_time.text = Parts.clock(float(span.y) / FlankLockstep.TICK_RATE)
	if lockstep.get_replay_mismatch() >= 0:
		_time.text += "  Differs from the match"


func _button(row: Node, action: Callable) -> Button:
	var button := Parts.tile(row, "", Vector2(78, 30))
	button.pressed.connect(action)
	return button


func _next_speed() -> void:
	lockstep.speed = SPEEDS[(SPEEDS.find(lockstep.speed) + 1) % SPEEDS.size()]


func _next_viewer() -> void:
	lockstep.viewing_player = (lockstep.viewing_player + 2) % (lockstep.player_count + 1) - 1
