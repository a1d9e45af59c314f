extends Node
## Plays one side of a short online match: `-- --battle`, and `--port=N` for the guest.

const ARMIES := [[&"knight", 24, Vector2i(70, 32)], [&"skitter", 10, Vector2i(92, 26)]]

@onready var _lockstep: FlankLockstep = get_parent().get(&"lockstep")


func _ready() -> void:
	_lockstep.setup = get_parent().call(&"skirmish_of", 2, 2)
	_lockstep.setup.triggers = [_reinforcements()]
	_lockstep.port = 0
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--port="):
			_lockstep.port = argument.get_slice("=", 1).to_int()
	if _lockstep.port == 0:
		_lockstep.host()
		print("autoplay: listening on 127.0.0.1 port ", _lockstep.port)
		await _lockstep.player_joined
		_lockstep.start_match()
	else:
		_lockstep.join()
	await _lockstep.match_started
	await _play(_lockstep.local_player)
	get_tree().quit()


## They come once the units are paid for, since they leave no supply.
func _reinforcements() -> FlankTrigger:
	var trigger := FlankTrigger.new()
	trigger.start_seconds = 6.0
	for player in ARMIES.size():
		var spawn := FlankTriggerAction.new()
		spawn.player = player
		spawn.subject = ARMIES[player][0]
		spawn.amount = ARMIES[player][1]
		spawn.cell = ARMIES[player][2]
		trigger.actions.append(spawn)
	return trigger


func _play(player: int) -> void:
	var base := _lockstep.get_unit(_lockstep.get_units(player)[0])
	_lockstep.order_produce([base.id], base.products[0])
	var trained: Dictionary[int, bool] = {}
	while trained.size() < 2:
		var event: FlankBattleEvent = await _lockstep.unit_completed
		trained[event.player] = true
	while _lockstep.get_units(0, &"knight").is_empty():
		await get_tree().process_frame
	var nest := _lockstep.get_unit(_lockstep.get_units(1)[0])
	_lockstep.order_attack_move(_lockstep.get_units(player), nest.position)
	while not _lockstep.is_over and _lockstep.status != FlankLockstep.STATUS_CLOSED:
		await get_tree().process_frame
	_lockstep.paused = true
	await get_tree().create_timer(2.0).timeout
	var result := [_lockstep.winning_team, trained.size(), _lockstep.tick, _lockstep.state_hash()]
	print("autoplay: team %d won, and %d players trained a unit; tick %d, hash %d" % result)
	print("autoplay: done")
