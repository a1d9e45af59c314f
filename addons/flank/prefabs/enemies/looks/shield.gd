extends "look.gd"
## A tall shield, ahead of its actor while that has the tag state.shielded, and else at its side.

## The middle of the shield in each place, in metres.
const AHEAD := Vector3(-0.16, 0.95, -0.55)
const ASIDE := Vector3(-0.48, 0.9, -0.05)
const DROPPED := Vector3(-0.45, 0.09, -1.0)
## How much lower it is carried in a crouch, in metres. Its foot is then on the floor.
const CROUCH_DROP := 0.18
const SWING_SECONDS := 0.2

var _raised := 0.0
var _lowered := 0.0

@onready var _plate: Node3D = $Plate


func _pose(delta: float) -> void:
	var step := delta / SWING_SECONDS
	_raised = move_toward(_raised, float(actor.has_tag(&"state.shielded")), step)
	_lowered = move_toward(_lowered, float(actor.stance != FlankMotor.STANCE_STANDING), step)
	var raised := smoothstep(0.0, 1.0, _raised)
	var place := ASIDE.slerp(AHEAD, raised) + Vector3.DOWN * CROUCH_DROP * _lowered
	var carried := Transform3D(Basis(Vector3.UP, (1.0 - raised) * deg_to_rad(80.0)), place)
	var dropped := Transform3D(Basis.from_euler(Vector3(PI / 2.0, 0.4, 0.0)), DROPPED)
	_plate.transform = carried.interpolate_with(dropped, fallen * fallen)
