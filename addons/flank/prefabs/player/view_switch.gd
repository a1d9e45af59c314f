extends Node
## Chooses between the eye and the shoulder camera, and shows the body or the view model to match.
##
## Adds the actions flank_switch_view and flank_swap_shoulder if the Input Map lacks them.

const Actions := preload("actions.gd")
const Character := preload("../character/character.gd")
const Parts := preload("parts.gd")
const ShoulderCamera := preload("shoulder_camera.gd")
const ShotEffects := preload("shot_effects.gd")
const ViewModel := preload("view_model.gd")

## A camera that a wall has pushed nearer to the eye than this would be inside the body.
const TOO_CLOSE := 0.45

## A scope is looked through from the eye in either view.
@export var third_person := true
## Whether flank_switch_view changes it.
@export var player_can_switch := true:
	set(value):
		player_can_switch = value
		if is_node_ready():
			_add_switch()
## Whether other players look at the same world, so that the body must be drawn for them.
@export var shares_screen := false

@export_group("Parts")
@export var actor: FlankActor
@export var character: Character
@export var shoulder_camera: ShoulderCamera
@export var view_model: ViewModel
@export var shot_effects: ShotEffects


func _ready() -> void:
	Parts.wake_with_control(self, actor)
	_add_switch()
	Actions.add(&"flank_swap_shoulder", KEY_T, JOY_BUTTON_PADDLE1)


func _process(_delta: float) -> void:
	var is_remote := not actor.is_locally_controlled()
	character.held_weapon.sounds = is_remote
	shoulder_camera.set_process(not is_remote)
	if is_remote:
		shot_effects.source = character.held_weapon
		character.shadow_only = false
		set_process(false)
		return
	var is_away := actor.has_tag(&"state.remote_view")
	var outside := (
		third_person and not is_away and not (actor.is_alive() and view_model.is_scoped())
	)
	var eye_camera := view_model.camera
	# Any other camera, such as a cutscene's, stays current.
	if (eye_camera if outside else shoulder_camera).current:
		(shoulder_camera if outside else eye_camera).make_current()
	eye_camera.visible = not (outside or is_away or actor.has_tag(&"state.holstered"))
	actor.view_offset = shoulder_camera.offset if outside else Vector3.ZERO
	shot_effects.source = character.held_weapon if outside else view_model
	var cramped := shoulder_camera.current and shoulder_camera.offset.length() < TOO_CLOSE
	character.shadow_only = ((eye_camera.current and not is_away) or cramped) and not shares_screen


func _unhandled_input(event: InputEvent) -> void:
	if not actor.is_locally_controlled():
		return
	if player_can_switch and event.is_action_pressed(&"flank_switch_view"):
		third_person = not third_person
	elif event.is_action_pressed(&"flank_swap_shoulder"):
		shoulder_camera.left_shoulder = not shoulder_camera.left_shoulder


func _add_switch() -> void:
	if player_can_switch:
		Actions.add(&"flank_switch_view", KEY_V, JOY_BUTTON_BACK)
