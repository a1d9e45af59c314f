extends "look.gd"
## A dog that trots, lunges while its actor has the tag state.striking, and barks at what it sees.

signal barked

const Speaker := preload("../../../sounds/speaker.gd")

## The height of the spine when it stands and when it lies, in metres.
const STANDING := 0.44
const LYING := 0.11
## How far it goes in one cycle of its legs at a walk, and how much further for each metre a second.
const STRIDE := 0.6
const STRIDE_GROWTH := 0.2
const LUNGE_SECONDS := 0.13
const BARK_SECONDS := 0.45

## The time between barks while its FlankPerception has an enemy in view.
@export_range(0.5, 10, 0.1, "suffix:s") var bark_interval := 1.4

var _phase := 0.0
var _pace := 0.0
var _lunge := 0.0
var _is_striking := false
var _since_bark := INF

@onready var _motor: FlankMotor = Parts.find(actor, "FlankMotor")
@onready var _perception: FlankPerception = Parts.find(actor, "FlankPerception")
@onready var _body: Node3D = $Body
@onready var _head: Node3D = $Body/Head
@onready var _jaw: Node3D = $Body/Head/Jaw
@onready var _tail: Node3D = $Body/Tail
@onready
var _legs: Array[Node3D] = [$Body/FrontLeft, $Body/FrontRight, $Body/BackRight, $Body/BackLeft]


func bark() -> void:
	_since_bark = 0.0
	Speaker.play($Bark)
	barked.emit()


func _act(delta: float) -> void:
	_since_bark += delta
	var was_striking := _is_striking
	_is_striking = actor.has_tag(&"state.striking")
	if _is_striking and not was_striking:
		bark()
	elif _since_bark > bark_interval and is_instance_valid(_perception) and _perception.has_contact:
		bark()


func _pose(delta: float) -> void:
	var up := 1.0 - fallen
	var speed := 0.0
	if is_instance_valid(_motor):
		speed = _motor.velocity.slide(Vector3.UP).length()
	_phase = fmod(_phase + TAU * delta * speed / (STRIDE + STRIDE_GROWTH * speed), TAU)
	_pace = move_toward(_pace, minf(speed / 2.5, 1.0), delta * 6.0)
	_lunge = move_toward(_lunge, float(_is_striking), delta / LUNGE_SECONDS)
	var lunge := smoothstep(0.0, 1.0, _lunge) * up
	var swing := sin(_phase) * _pace * up
	var roll := fallen * fallen
	var height := lerpf(STANDING - 0.035 * swing * swing + 0.2 * lunge, LYING, roll)
	_body.position = Vector3(0.0, height, -0.35 * lunge)
	_body.rotation = Vector3(0.45 * lunge, 0.0, roll * PI / 2.0)
	# In a trot each leg moves with the one that is diagonally opposite.
	for leg in _legs.size():
		var stretch := 0.8 if leg < 2 else -0.9
		_legs[leg].rotation.x = lerpf(swing * (0.65 if leg % 2 == 0 else -0.65), stretch, lunge)
	var yap := absf(sin(_since_bark / BARK_SECONDS * TAU)) if _since_bark < BARK_SECONDS else 0.0
	_head.rotation.x = (0.2 * yap - 0.2 * _pace) * up - 0.3 * (lunge + fallen)
	_jaw.rotation.x = -0.6 * maxf(yap * up, lunge)
	_tail.rotation.y = 0.35 * sin(Time.get_ticks_msec() * 0.009) * up
