extends FlankWeather
## Shows its rain and its fog, and moves a sun with its hour.

const Speaker := preload("../../sounds/speaker.gd")

## The density that the heaviest fog has in the environment.
const FOG_DENSITY := 0.035
## Rain is not seen under a roof that is this near above the camera.
const ROOF := 12.0

## Gets the fog.
@export var world_environment: WorldEnvironment
## Rises in the east at 6, and sets in the west at 18.
@export var sun: DirectionalLight3D

var _noon_energy := 1.0

@onready var _drops: CPUParticles3D = $Drops
@onready var _patter: AudioStreamPlayer = $Patter


func _ready() -> void:
	_noon_energy = sun.light_energy if sun != null else 1.0
	Speaker.play(_patter)


func _physics_process(delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	if camera == null:
		return
	var eye := camera.global_position
	var query := PhysicsRayQueryParameters3D.create(eye + Vector3.UP, eye + Vector3.UP * ROOF)
	var is_outside := (
		rain > 0.0 and get_world_3d().direct_space_state.intersect_ray(query).is_empty()
	)
	_drops.global_position = eye + Vector3.UP * 7.0
	_drops.emitting = is_outside
	_drops.color.a = rain
	var loudness := rain * (0.14 if is_outside else 0.04)
	_patter.volume_linear = move_toward(_patter.volume_linear, loudness, delta * 0.3)
	if world_environment != null:
		world_environment.environment.fog_enabled = fog > 0.0
		world_environment.environment.fog_density = fog * FOG_DENSITY
	if sun != null:
		var angle := (hour - 6.0) / 12.0 * PI
		sun.global_basis = Basis.looking_at(-Vector3(cos(angle), sin(angle), 0.4))
		sun.light_energy = _noon_energy * clampf(sin(angle) * 4.0, 0.0, 1.0)
