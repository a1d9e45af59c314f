extends FlankActor
## A companion who follows the level's player, and takes orders from any player of the team.
##
## `flank_order` has them attack the enemy in the sights, or hold the place there. With the sights
## on them, on the ground nearby or on nothing, they follow. `flank_hold_fire` stops or frees fire.

## They were told to `follow`, `hold`, `attack`, `hold_fire` or `open_fire`. Every machine hears it.
signal ordered(order: StringName)

const Actions := preload("../player/actions.gd")
const Parts := preload("../player/parts.gd")

## How far away a place can be, and how near one means "come here".
const REACH := 60.0
const HEEL := 3.0

@onready var _combatant: FlankCombatant = $Combatant
@onready var _revival: FlankRevival = $Revival
@onready var _tag: Label3D = $Tag


func _ready() -> void:
	Actions.add(&"flank_order", KEY_H)
	Actions.add(&"flank_hold_fire", KEY_P)
	_tag.text = tr(name)
	_find_leader()


## A guest whom they follow can leave, and a server can begin with no player.
func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % Engine.physics_ticks_per_second == 0:
		_find_leader()


func _process(_delta: float) -> void:
	_tag.visible = is_alive()
	_tag.modulate = Color.ORANGE if _revival.seconds_left > 0.0 else Color(0.7, 0.9, 1.0)


func _unhandled_input(event: InputEvent) -> void:
	var is_about_fire := event.is_action_pressed(&"flank_hold_fire")
	if is_about_fire or event.is_action_pressed(&"flank_order"):
		_take_order.rpc_id(1, is_about_fire)


func _find_leader() -> void:
	if _combatant.leader == null and multiplayer.is_server():
		_combatant.leader = _find_player(func(_actor: FlankActor) -> bool: return true)


func _find_player(is_it: Callable) -> FlankActor:
	var level := owner if owner != null else get_parent()
	for input in level.find_children("*", "FlankPlayerInput", true, false):
		var actor := Parts.actor_of(input)
		if actor != null and actor.team == team and is_it.call(actor):
			return actor
	return null


## The server looks through the sender's own eyes, so a client can name nothing that it cannot see.
@rpc("any_peer", "call_local")
func _take_order(is_about_fire: bool) -> void:
	var peer := multiplayer.get_remote_sender_id()
	var player := _find_player(
		func(actor: FlankActor) -> bool: return actor.controller_peer == peer
	)
	if not multiplayer.is_server() or player == null or not player.is_alive() or not is_alive():
		return
	if is_about_fire:
		_combatant.hold_fire(not _combatant.is_holding_fire)
		_confirm.rpc(&"hold_fire" if _combatant.is_holding_fire else &"open_fire")
	else:
		_confirm.rpc(_obey(player))


func _obey(player: FlankActor) -> StringName:
	var eye := player.eye_transform.origin
	var ahead := -player.eye_transform.basis.z
	var hit := world.cast_ray(eye + ahead * 0.6, eye + ahead * REACH)
	if hit != null and hit.actor != null and world.is_hostile(team, hit.actor.team):
		_combatant.attack(hit.actor)
		return &"attack"
	if hit == null or hit.actor != null or hit.position.distance_to(eye) < HEEL:
		_combatant.leader = player
		_combatant.follow()
		return &"follow"
	_combatant.attack(null)
	_combatant.set_post(hit.position + hit.normal.slide(Vector3.UP) * 0.6)
	return &"hold"


@rpc("authority", "call_local")
func _confirm(order: StringName) -> void:
	ordered.emit(order)
