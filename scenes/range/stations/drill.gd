extends Node3D
## A timed drill: a game's own rule, written on Flank's signals.
##
## Each child of Waves is a wave, and each of its markers raises a target.

signal finished(score: int)

enum Phase { IDLE, COUNTDOWN, RUNNING }

const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const Dummy := preload("res://addons/flank/prefabs/target_dummy.gd")

@export var target_scene: PackedScene
@export_range(5, 120, 1, "suffix:s") var time_limit := 40.0
@export_range(0, 10, 1, "suffix:s") var countdown_seconds := 3.0
@export var kill_points := 100
@export var headshot_points := 50
## For each second left when the last target falls.
@export var second_points := 25

var phase := Phase.IDLE
var score := 0
var best := 0
var kills := 0
## The targets that are up.
var targets: Array[FlankActor] = []

var _wave := 0
var _seconds := 0.0

@onready var _waves: Node3D = $Waves
@onready var _total := _waves.find_children("*", "Marker3D").size()
@onready var _board: Label3D = $Board
@onready var _panel: Control = %Panel
@onready var _clock: Label = %Clock
@onready var _tally: Label = %Tally
@onready var _linger: Timer = $Linger


func _physics_process(delta: float) -> void:
	if phase == Phase.IDLE:
		return
	var before := ceili(_seconds)
	_seconds = maxf(_seconds - delta, 0.0)
	if phase == Phase.COUNTDOWN:
		_clock.text = str(ceili(_seconds))
	else:
		_clock.text = "%.1f" % _seconds
		_tally.text = "%d / %d targets      %d points" % [kills, _total, score]
	if _seconds == 0.0 and phase == Phase.COUNTDOWN:
		phase = Phase.RUNNING
		_seconds = time_limit
		Speaker.play($Chime)
		_raise_wave()
	elif _seconds == 0.0:
		_finish()
	elif ceili(_seconds) != before and before <= 6:
		Speaker.play($Beep)


func start() -> void:
	if phase != Phase.IDLE:
		return
	phase = Phase.COUNTDOWN
	score = 0
	kills = 0
	_wave = 0
	_seconds = countdown_seconds
	_linger.stop()
	_tally.text = "Drop %d targets. Headshots and speed score." % _total
	_panel.show()
	Speaker.play($Beep)


func _raise_wave() -> void:
	for marker: Node in _waves.get_child(_wave).get_children():
		var target: Dummy = target_scene.instantiate()
		target.respawn_seconds = 0.0
		target.died.connect(_on_target_died.bind(target))
		# Online, the server can take a target away first.
		target.tree_exiting.connect(func() -> void: targets.erase(target))
		marker.add_child(target, true)
		target.rise()
		targets.append(target)
	_wave += 1


func _finish() -> void:
	phase = Phase.IDLE
	for target: FlankActor in targets:
		target.queue_free()
	targets.clear()
	score += roundi(_seconds * second_points)
	_clock.text = "%d points" % score
	_tally.text = "%d / %d targets in %.1f s" % [kills, _total, time_limit - _seconds]
	if score > best:
		best = score
		_tally.text += "      New best!"
	_board.text = "LAST %d      BEST %d" % [score, best]
	_linger.start()
	Speaker.play($Chime)
	finished.emit(score)


func _on_target_died(damage: FlankDamage, target: FlankActor) -> void:
	if target not in targets:
		return
	targets.erase(target)
	target.create_tween().tween_callback(target.queue_free).set_delay(1.2)
	kills += 1
	score += kill_points + (headshot_points if damage.zone == FlankHitbox.ZONE_HEAD else 0)
	if not targets.is_empty():
		return
	if _wave < _waves.get_child_count():
		Speaker.play($Beep)
		_raise_wave()
	else:
		_finish()
