extends "part.gd"
## What the player can do for the objective, and when they are back. It shows and uses rewards.

const Bindings := preload("../../menus/bindings.gd")

## On a gamepad a tap of the button is for the fire mode, so a reward needs it held.
const HOLD_SECONDS := 0.4
## Those who want to give up are counted once in so many frames.
const COUNT_FRAMES := 30
const REWARDS: Array[StringName] = [&"radar", &"supply_drop", &"air_strike"]
const WORK: Dictionary[int, String] = {
	FlankSite.KIND_BOMB: "Hold %s to plant the bomb",
	FlankSite.KIND_HOSTAGE: "Hold %s to free the hostage",
	FlankSite.KIND_TERMINAL: "Hold %s to hack",
}

var _on_gamepad := false
var _quitters := 0
var _counted_until := 0
## How much longer the button has to be held, or INF.
var _hold_left := INF
## The fire mode from before the button went down.
var _used_secondary := false

@onready var _text: Label = %Text
@onready var _progress: ProgressBar = %Progress


func _process(delta: float) -> void:
	var player := viewer()
	visible = player != null and game.phase < FlankMatch.PHASE_BREAK
	if not visible:
		return
	var goal := game.get_goal_in_reach(player.id)
	_text.text = _advice(player, goal)
	_progress.visible = goal != null and goal.progress > 0.0
	_progress.value = goal.progress if goal != null else 0.0
	var rewards := Array(player.rewards).map(
		func(kind: int) -> String: return Words.of(REWARDS[kind])
	)
	if _hold_left == INF:
		var weapon := _weapon()
		_used_secondary = weapon != null and weapon.use_secondary
	_hold_left -= delta
	if _hold_left <= 0.0:
		_hold_left = INF
		if rewards and Input.is_action_pressed(&"flank_reward"):
			game.use_reward(player.id)
			_restore_fire_mode()
	(%Rewards as Label).text = "%s  %s" % [_reward_key(), ", ".join(rewards)] if rewards else ""


func _unhandled_input(event: InputEvent) -> void:
	if event.is_pressed():
		_on_gamepad = Bindings.is_of_gamepad(event)
	if not visible or not event.is_action(&"flank_reward") or event.is_echo():
		return
	if _on_gamepad:
		_hold_left = HOLD_SECONDS if event.is_pressed() else INF
	elif event.is_pressed() and viewer().rewards:
		game.use_reward(viewer().id)


func _weapon() -> FlankWeapon:
	var me := viewer()
	var actor := me.actor if me != null else null
	return actor.weapon if actor != null else null


## The press has changed the fire mode, and has turned out to be no tap.
func _restore_fire_mode() -> void:
	if _weapon() != null:
		_weapon().use_secondary = _used_secondary


func _reward_key() -> String:
	return (tr("Hold %s") if _on_gamepad else "%s") % _key_of(&"flank_reward")


func _key_of(action: StringName) -> String:
	return "[%s]" % Bindings.describe(action, _on_gamepad)


func _advice(player: FlankMatchPlayer, goal: FlankGoal) -> String:
	if goal != null:
		var text := "Hold %s to defuse" if goal.owning_team >= 0 else WORK[goal.kind]
		return tr(text) % _key_of(&"flank_interact")
	if player.respawn_seconds >= 0.0:
		return tr("Back in %d") % ceili(player.respawn_seconds)
	if player.actor == null or not player.actor.is_alive():
		return tr("Fire: follow a player      Aim: fly")
	if player.actor.has_tag(&"state.frozen") and game.phase == FlankMatch.PHASE_SETUP:
		return tr("The round begins in %d") % ceili(game.seconds_left)
	if Engine.get_process_frames() >= _counted_until:
		_counted_until = Engine.get_process_frames() + COUNT_FRAMES
		_quitters = _count_quitters(player)
	return tr("%d of your team want to give up") % _quitters if _quitters else ""


func _count_quitters(player: FlankMatchPlayer) -> int:
	var wants_out := func(other: FlankMatchPlayer) -> bool:
		return other.wants_out and other.team == player.team
	return game.get_players().filter(wants_out).size()
