extends Camera3D
## Follows the actor's eye. Shakes only by rolling, so the middle of the screen stays on the aim.

@export var actor: FlankActor
@export var motor: FlankMotor
@export var aim: FlankAimComponent
@export var cover: FlankCover
## Vertical field of view from the hip.
@export_range(40, 110, 1, "suffix:°") var hip_fov := 72.0
## Added to the field of view at a sprint.
@export_range(0, 20, 0.5, "suffix:°") var sprint_fov := 5.0
## Scales the roll of a shot and the dip of a landing. 0 turns them off.
@export_range(0, 2, 0.05) var shake := 1.0
## How far a full lean tilts the view.
@export_range(0, 20, 0.5, "suffix:°") var lean_tilt := 6.0

var _sprint := 0.0
var _roll := 0.0
var _lean := 0.0
var _dip := 0.0
var _dip_target := 0.0


func _process(delta: float) -> void:
	var sprinting := motor.gait == FlankMotor.GAIT_SPRINT and motor.velocity.length() > 1.0
	_sprint = lerpf(_sprint, float(sprinting), 1.0 - exp(-7.0 * delta))
	_roll *= exp(-16.0 * delta)
	_lean = lerpf(_lean, cover.lean_amount if cover != null else 0.0, 1.0 - exp(-20.0 * delta))
	_dip_target *= exp(-9.0 * delta)
	_dip = lerpf(_dip, _dip_target, 1.0 - exp(-25.0 * delta))

	var tilt := _roll * shake - _lean * deg_to_rad(lean_tilt)
	var view := actor.view_transform.rotated_local(Vector3.BACK, tilt)
	global_transform = view.translated(Vector3.DOWN * _dip * shake)
	var half_height := tan(deg_to_rad(hip_fov + sprint_fov * _sprint) / 2.0)
	fov = rad_to_deg(2.0 * atan(half_height / lerpf(1.0, aim.zoom, aim.view_alpha)))


func _on_fired(_shot: FlankShot) -> void:
	_roll = randf_range(-0.008, 0.008)


func _on_landed(step: FlankStep) -> void:
	_dip_target = clampf(step.speed * 0.025, 0.03, 0.22)
