extends FlankActor
## A mannequin that goes through a routine, with the requests that any game's AI would make.

enum Step { WALK, RUN, STAND, CROUCH, PRONE, AIM, FIRE, RELOAD, FALL }

const Speaker := preload("res://addons/flank/sounds/speaker.gd")
const TURN_DEGREES_PER_SECOND := 300.0
## A walk or a run that is blocked is given up after this many seconds.
const PATIENCE := 8.0

## Repeats. Each walk or run goes to the next point of the route.
@export var routine: Array[Step] = []
## Its children are the points.
@export var route: Node3D
## What it faces while it aims.
@export var target: Node3D
## How long each other step lasts, at least.
@export_range(0.1, 10, 0.1, "suffix:s") var step_seconds := 1.2
@export_range(0.1, 30, 0.1, "suffix:s") var respawn_seconds := 4.0

var _index := -1
var _point := -1
var _seconds := 0.0

@onready var _motor: FlankMotor = $Motor
@onready var _aim: FlankAimComponent = $Aim
@onready var _home := global_position


func _physics_process(delta: float) -> void:
	_seconds += delta
	if not is_alive():
		if _seconds > respawn_seconds:
			respawn(_home)
	elif not routine.is_empty() and (_index < 0 or _continue(routine[_index], delta)):
		_index = (_index + 1) % routine.size()
		_seconds = 0.0
		_begin(routine[_index])


func _begin(step: Step) -> void:
	move_input = Vector2.ZERO
	match step:
		Step.WALK, Step.RUN:
			_aim.end_aim()
			_motor.gait = FlankMotor.GAIT_WALK if step == Step.WALK else FlankMotor.GAIT_RUN
			_point = (_point + 1) % route.get_child_count()
		Step.STAND:
			_motor.stance = FlankMotor.STANCE_STANDING
		Step.CROUCH:
			_motor.stance = FlankMotor.STANCE_CROUCHED
		Step.PRONE:
			_motor.stance = FlankMotor.STANCE_PRONE
		Step.AIM:
			_aim.begin_aim()
		Step.FIRE:
			weapon.pull_trigger()
			weapon.release_trigger()
		Step.RELOAD:
			_aim.end_aim()
			weapon.reserve = weapon.definition.starting_reserve
			weapon.reload()
		Step.FALL:
			var damage := FlankDamage.new()
			damage.amount = max_health + armor
			damage.position = eye_transform.origin
			damage.direction = global_basis.z
			apply_hit(damage)


## Returns true when the step is over.
func _continue(step: Step, delta: float) -> bool:
	if step == Step.WALK or step == Step.RUN:
		var way := (route.get_child(_point) as Node3D).global_position - simulated_position
		way.y = 0.0
		_turn_to(way, delta)
		var local := way.normalized().rotated(Vector3.UP, -deg_to_rad(look_angles.x))
		move_input = Vector2(local.x, local.z)
		return way.length() < 0.2 or _seconds > PATIENCE
	if step == Step.AIM:
		_turn_to(target.global_position - eye_transform.origin, delta)
	return _seconds > step_seconds and weapon.state != FlankWeapon.STATE_RELOADING


func _turn_to(way: Vector3, delta: float) -> void:
	var yaw := rad_to_deg(atan2(-way.x, -way.z))
	var pitch := rad_to_deg(asin(way.normalized().y))
	var turn := Vector2(wrapf(yaw - look_angles.x, -180.0, 180.0), pitch - look_angles.y)
	add_look(turn.limit_length(TURN_DEGREES_PER_SECOND * delta))


func _on_died(_damage: FlankDamage) -> void:
	_seconds = 0.0
	move_input = Vector2.ZERO
	_aim.end_aim()


func _on_respawned(_respawn: FlankRespawn) -> void:
	_index = -1
	_point = -1
	_motor.stance = FlankMotor.STANCE_STANDING


func _on_fired(_shot: FlankShot) -> void:
	Speaker.play($FireSound)
