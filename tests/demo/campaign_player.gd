extends SceneTree
## Plays the showcase's campaign by teleports.
## As a process, `-- FOLDER` continues it and prints what it has.


func _initialize():
	var game := make(OS.get_cmdline_user_args()[0])
	root.add_child(game)
	await process_frame
	if game.resume() == OK:
		await game.mission_loaded
		await physics_frame
		print("continued ", describe(game))
	quit()


static func make(folder: String) -> FlankCampaign:
	var game: FlankCampaign = load("res://scenes/campaign/campaign.tscn").instantiate()
	game.folder = folder
	game.port = 0
	return game


static func is_in(game: FlankCampaign, mission: String) -> bool:
	return game.level != null and not game.is_loading and mission in game.mission.scene


static func players(game: FlankCampaign) -> Array:
	var inputs := game.level.find_children("*", "FlankPlayerInput", true, false)
	return inputs.map(func(input): return input.get_parent())


static func describe(game: FlankCampaign) -> String:
	var player: FlankActor = game.level.get_node("Player")
	var weapons := player.find_children("*", "FlankWeapon", false, false).map(
		func(it):
			return [it.definition.weapon_id, it.ammo, it.definition.first_person_scene != null]
	)
	var statuses := game.operation.get_objectives().map(func(it): return it.status)
	var flags := [game.get_flag(&"has_keycard"), game.operation.get_flag(&"has_keycard")]
	return str([game.mission.title, flags, player.get_item_count(&"keycard"), weapons, statuses])


static func wait(game: FlankCampaign, seconds: float) -> void:
	for frame in roundi(seconds * 60.0):
		OS.delay_usec(100)
		await game.get_tree().physics_frame


static func kill_enemies(game: FlankCampaign) -> void:
	for actor: FlankActor in game.level.find_children("*", "FlankActor", true, false):
		if actor.team == 1:
			actor.apply_damage(1e6)


## Puts everyone at a place, and keeps enemies off them for some seconds.
static func stand(game: FlankCampaign, place: Vector3, seconds: float) -> void:
	var all := players(game)
	for index in all.size():
		all[index].teleport(place + Vector3.LEFT * index * 0.8)
	for step in ceili(seconds * 4.0):
		kill_enemies(game)
		await wait(game, 0.25)


static func use(game: FlankCampaign, path: String, seconds: float) -> void:
	var player: FlankActor = game.level.get_node("Player")
	await stand(
		game, game.level.get_node(path).position * Vector3(1, 0, 1) + Vector3.BACK * 1.1, 0.25
	)
	player.aim_at(game.level.get_node(path).position)
	await wait(game, 0.1)
	player.find_children("*", "FlankGear")[0].use()
	await wait(game, seconds)


static func take_gate(game: FlankCampaign) -> void:
	game.operation.skip_cutscene()
	await wait(game, 0.1)
	await stand(game, Vector3(0, 0, -41), 5.5)


static func leave_harbour(game: FlankCampaign) -> void:
	for generator in ["Generator1", "Generator2"]:
		game.level.get_node(generator + "/Prop").apply_damage(1000.0)
	await stand(game, Vector3(-16, 0, -85), 2.5)


static func play_relay(game: FlankCampaign) -> void:
	await use(game, "Reader", 0.5)
	await use(game, "Terminal", 4.2)
	await stand(game, Vector3(-22, 0, -53), 1.5)


static func play_square(game: FlankCampaign) -> void:
	await use(game, "Radio", 2.2)
	game.level.get_node("Mission/Steps/Hold").complete()
	await stand(game, Vector3(11, 0, 35), 3.5)
