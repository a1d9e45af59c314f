extends "res://tests/network/network_case.gd"
## Base of the tests that play the showcase's campaign.

const Player := preload("campaign_player.gd")

var folder := DirAccess.create_temp("campaign")


func campaign() -> FlankCampaign:
	return machine(Player.make(folder.get_current_dir()))


## A level is prepared on another thread, by the clock on the wall.
func arrive(campaigns: Array, mission: String) -> void:
	for frame in 12000:
		if campaigns.all(Player.is_in.bind(mission)):
			await frames(30)
			return
		OS.delay_usec(1000)
		await frames(1)
	check(
		false,
		"they never came to %s: %s" % [mission, campaigns.map(func(it): return it.last_error)]
	)


func status(game: FlankCampaign, path: String) -> int:
	return game.level.get_node("Mission/" + path).status


func own_actor(game: FlankCampaign) -> FlankActor:
	return game.level.get_node("Network").local_actor


func screen(game: FlankCampaign, part: String) -> Node:
	return game.get_node("Screens").get_node("%" + part)


func press(game: FlankCampaign, action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	game.get_viewport().push_input(event)
	await frames(3)
