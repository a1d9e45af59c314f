extends Node
## Fits the actor above it to its match and to the player's options: colours, controls and a torch.

const Character := preload("../character/character.gd")
const Options := preload("../../menus/options.gd")
const Parts := preload("../player/parts.gd")
const Stack := preload("../../menus/stack.gd")

const CONTROLS: Array[String] = [
	"mouse_sensitivity", "stick_speed", "invert_y", "toggle_aim", "toggle_crouch", "aim_assist"
]

@export var character: Character
@export var input: FlankPlayerInput
@export var camera: Camera3D
@export var torch: SpotLight3D

@onready var _actor: FlankActor = get_parent()


func _ready() -> void:
	Parts.wake_with_control(self, _actor)
	add_to_group(Options.GROUP)
	apply_options()


func _process(_delta: float) -> void:
	set_process(torch.visible or _actor.is_locally_controlled())
	var is_in_menu := get_tree().has_group(Stack.OPEN)
	if is_in_menu and input.context != &"menu":
		input.push_context(&"menu", [])
	elif not is_in_menu and input.context == &"menu":
		input.pop_context()
	if torch.visible:
		torch.global_transform = _actor.view_transform.translated_local(Vector3(0.1, -0.2, -0.5))


func apply_options() -> void:
	for key in CONTROLS:
		input.set(key, Options.read(key))
	camera.set(&"hip_fov", Options.read("field_of_view"))
	var colors: Array[Color] = []
	# The hostage's team is -1, which is the last of these.
	colors.assign((range(16) + [-1]).map(Options.team_color))
	character.team_colors = colors


## With 0 it is out.
func light_torch(metres: float) -> void:
	torch.visible = metres > 0.0
	set_process(true)
	torch.spot_range = maxf(metres, 0.1)
