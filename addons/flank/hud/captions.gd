extends Label
## Says in words what can be heard and where, while the option `captions` is on.

const Options := preload("../menus/options.gd")

const SECONDS := 2.0
const LINES := 4
const WAYS: Array[String] = ["ahead", "to the right", "behind", "to the left"]
## The listener's own sounds are made nearer than this.
const OWN := 2.0

@export var world: FlankWorld

## How long each line has left.
var _lines: Dictionary[String, float] = {}


func _ready() -> void:
	if world != null:
		world.state_loaded.connect(func() -> void: _lines.clear())
		world.noise_made.connect(_on_noise_made)
		world.exploded.connect(_on_gear.bind("Explosion"))
		world.gadget_went_off.connect(_on_gear.bind(""))
		world.gadget_bounced.connect(_on_gear.bind("Clatter"))


func _process(delta: float) -> void:
	for line: String in _lines.keys():
		_lines[line] -= delta
		if _lines[line] <= 0.0:
			_lines.erase(line)
	text = "\n".join(_lines.keys().slice(-LINES))


## Shows a sound of the game's own, if it carries as far as the camera.
func caption(sound: String, at: Vector3, radius: float) -> void:
	var camera := get_viewport().get_camera_3d()
	if camera == null or not Options.read("captions"):
		return
	var local := (at - camera.global_position).rotated(Vector3.UP, -camera.global_rotation.y)
	if local.length() <= radius and local.slide(Vector3.UP).length() > OWN:
		var way := WAYS[posmod(roundi(atan2(local.x, -local.z) / (PI / 2.0)), 4)]
		_lines["[%s, %s]" % [tr(sound), tr(way)]] = SECONDS


func _on_noise_made(noise: FlankNoise) -> void:
	var weapon := noise.source.weapon if noise.source != null else null
	var rise := noise.position.y - noise.source.global_position.y if weapon != null else 0.0
	# Shots leave from the eye, and steps are on the floor.
	var sound := "Gunfire" if rise > 0.25 and noise.radius >= 10.0 else "Footsteps"
	caption(sound if noise.source != null else "Noise", noise.position, noise.radius)


func _on_gear(event: FlankGearEvent, sound: String) -> void:
	var reach := 10.0 if sound == "Clatter" else 60.0
	caption(sound if sound else event.label.capitalize(), event.position, reach)
