extends Camera3D
## The view of one who has no living actor: the death camera, then following a player or flying.
##
## flank_fire follows the next player, and flank_aim flies. One who is in a team can follow only
## allies during a round, and cannot fly then.

enum Mode { OFF, DEATH, FOLLOW, FLY }

const KillCamera := preload("kill_camera.gd")
const Options := preload("../../menus/options.gd")
const Stack := preload("../../menus/stack.gd")

const BEHIND := Vector3(0.55, 0.25, 2.6)

@export var game: FlankMatch
## While this plays, the camera follows its ghost. flank_fire skips it.
@export var kill_camera: KillCamera
## Which of the people at this machine it is for.
@export_range(0, 3) var seat := 0
@export_range(0, 10, 0.1, "suffix:s") var death_seconds := 2.5
@export_range(1, 50, 0.5, "suffix:m/s") var fly_speed := 12.0

var mode := Mode.FLY
## The id of the player whom it follows, or 0.
var followed := 0

var _death_left := 0.0
var _spot := Vector3.ZERO
## On a shared screen the Input Map cannot say whose device is held, so it keeps its own record.
var _held: Dictionary[StringName, float] = {}


func _process(delta: float) -> void:
	var me := game.get_local_player(seat)
	var actor := me.actor if me != null else null
	if game.phase == FlankMatch.PHASE_NONE or (actor != null and actor.is_alive()):
		if actor != null and current:
			_hand_back(actor)
		mode = Mode.OFF
		return
	if mode == Mode.OFF:
		_take_over(actor)
	make_current()
	_death_left -= delta
	if kill_camera != null and kill_camera.watched != null and actor != null:
		_death_left = 0.0
		_look_past(kill_camera.watched, actor.world)
		return
	if (
		(mode == Mode.DEATH and (_death_left <= 0.0 or actor == null))
		or (mode == Mode.FLY and _is_bound())
	):
		follow_next()
	match mode:
		Mode.DEATH:
			global_position = global_position.lerp(_spot, 1.0 - exp(-6.0 * delta))
			_face(actor.global_position + Vector3.UP * 0.4)
		Mode.FOLLOW:
			_follow()
		Mode.FLY:
			_fly(delta)


func _unhandled_input(event: InputEvent) -> void:
	for way: String in ["left", "right", "forward", "back", "jump", "crouch"]:
		_note(event, "flank_" + way)
	for way: String in ["left", "right", "up", "down"]:
		_note(event, "flank_look_" + way)
	var was_down := _strength(&"flank_fire") > 0.5
	_note(event, &"flank_fire")
	if mode == Mode.OFF or get_tree().has_group(Stack.OPEN):
		return
	if _strength(&"flank_fire") > 0.5 and not was_down:
		if kill_camera != null:
			kill_camera.stop()
		follow_next()
	elif event.is_action_pressed(&"flank_aim") and not _is_bound():
		mode = Mode.FLY
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn(-(event as InputEventMouseMotion).screen_relative * Options.read("mouse_sensitivity"))


## With nobody to follow it stays where it is.
func follow_next() -> void:
	var ids := game.get_players().filter(_can_follow).map(
		func(player: Object) -> int: return player.get(&"id")
	)
	followed = ids[(ids.find(followed) + 1) % ids.size()] if ids else 0
	mode = Mode.FOLLOW if ids or _is_bound() else Mode.FLY


static func _hand_back(actor: FlankActor) -> void:
	var cameras := actor.find_children("*", "Camera3D", true, false)
	if cameras:
		(cameras[0] as Camera3D).make_current()


func _take_over(body: FlankActor) -> void:
	var before := get_viewport().get_camera_3d()
	if before != null:
		global_transform = before.global_transform
	fov = Options.read("field_of_view")
	mode = Mode.FLY if body == null else Mode.DEATH
	if body != null:
		_spot = game.get_death_view(body)
		_death_left = death_seconds


## Whether it must not show what the player's team cannot see.
func _is_bound() -> bool:
	var me := game.get_local_player(seat)
	return (
		me != null
		and me.team >= 0
		and game.phase in [FlankMatch.PHASE_SETUP, FlankMatch.PHASE_PLAY]
	)


func _can_follow(player: FlankMatchPlayer) -> bool:
	if (
		player == null
		or player.actor == null
		or not (player.actor.is_alive() and player.actor.visible)
	):
		return false
	return not _is_bound() or player.team == game.get_local_player(seat).team


func _follow() -> void:
	var player := game.get_player(followed)
	if not _can_follow(player):
		follow_next()
		return
	_look_past(player.actor, player.actor.world)


func _look_past(actor: FlankActor, world: FlankWorld) -> void:
	var view := actor.view_transform
	var share := 1.0
	while share > 0.1 and not world.is_line_clear(view.origin, view * (BEHIND * share * 1.15)):
		share -= 0.1
	global_transform = view.translated_local(BEHIND * share)


func _fly(delta: float) -> void:
	if get_tree().has_group(Stack.OPEN):
		return
	var look := Vector2(_axis("look_right", "look_left"), _axis("look_down", "look_up"))
	_turn(look * Options.read("stick_speed") * delta)
	var way := global_basis * Vector3(_axis("left", "right"), 0.0, _axis("forward", "back"))
	global_position += (way + Vector3.UP * _axis("crouch", "jump")) * fly_speed * delta


func _turn(degrees: Vector2) -> void:
	if mode == Mode.FLY:
		var rise := -degrees.y if Options.read("invert_y") else degrees.y
		var pitch := clampf(rotation_degrees.x + rise, -89.0, 89.0)
		rotation_degrees = Vector3(pitch, rotation_degrees.y + degrees.x, 0.0)


func _face(point: Vector3) -> void:
	if (point - global_position).slide(Vector3.UP).length() > 0.05:
		look_at(point)


func _note(event: InputEvent, action: StringName) -> void:
	if InputMap.has_action(action) and event.is_action(action):
		_held[action] = event.get_action_strength(action)


## A release that a menu has taken is seen in the Input Map.
func _strength(action: StringName) -> float:
	return minf(_held.get(action, 0.0), Input.get_action_strength(action))


func _axis(less: String, more: String) -> float:
	return _strength("flank_" + more) - _strength("flank_" + less)
