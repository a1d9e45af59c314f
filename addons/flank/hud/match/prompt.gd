extends "part.gd"
## What the player can do for the objective, and when they are back. It shows and uses rewards.

const Actions := preload("../../prefabs/player/actions.gd")

const REWARDS: Array[StringName] = [&"radar", &"supply_drop", &"air_strike"]
const WORK: Dictionary[int, String] = {
	FlankSite.KIND_BOMB: "Hold %s to plant the bomb",
	FlankSite.KIND_HOSTAGE: "Hold %s to free the hostage",
	FlankSite.KIND_TERMINAL: "Hold %s to hack",
}

@onready var _text: Label = %Text
@onready var _progress: ProgressBar = %Progress


func _process(_delta: float) -> void:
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
	var key := Actions.key_of(&"flank_reward")
	(%Rewards as Label).text = "%s  %s" % [key, ", ".join(rewards)] if rewards else ""


func _unhandled_input(event: InputEvent) -> void:
	if visible and event.is_action_pressed(&"flank_reward") and viewer().rewards:
		game.use_reward(viewer().id)


func _advice(player: FlankMatchPlayer, goal: FlankGoal) -> String:
	if goal != null:
		var text := "Hold %s to defuse" if goal.owning_team >= 0 else WORK[goal.kind]
		return tr(text) % Actions.key_of(&"flank_interact")
	if player.respawn_seconds >= 0.0:
		return tr("Back in %d") % ceili(player.respawn_seconds)
	if player.actor == null or not player.actor.is_alive():
		return tr("Fire: follow a player      Aim: fly")
	if player.actor.has_tag(&"state.frozen") and game.phase == FlankMatch.PHASE_SETUP:
		return tr("The round begins in %d") % ceili(game.seconds_left)
	return tr("%d of your team want to give up") % _quitters(player) if _quitters(player) else ""


func _quitters(player: FlankMatchPlayer) -> int:
	var wants_out := func(other: FlankMatchPlayer) -> bool:
		return other.wants_out and other.team == player.team
	return game.get_players().filter(wants_out).size()
