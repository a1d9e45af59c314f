extends "online_case.gd"
## A campaign over the fake Steam.

const Player := preload("res://tests/demo/campaign_player.gd")

var folder := DirAccess.create_temp("campaign")


func test_a_lobby_takes_friends_into_the_story_and_on_to_the_next_mission():
	var party := ["Ada", "Bo"].map(_player)
	var lobbies := party.map(func(game): return game.get_node("Lobby"))
	await gather(lobbies)
	await start(lobbies)
	await until(func(): return party.all(Player.is_in.bind("harbour")))
	equal(party[0].advance(), OK)
	await until(func(): return party.all(Player.is_in.bind("square")))

	party.append(_player("Cy"))
	equal(party[2].get_node("Lobby").join(lobbies[0].current.join_code), &"")
	await until(func(): return party[2].get_node("Lobby").current != null)
	party[2].get_node("Lobby").is_ready = true
	await until(func(): return Player.is_in(party[2], "square"))
	equal(Player.players(party[0]).size(), 3)
	party[1].get_node("Screens").leave()
	await until(func(): return Player.players(party[0]).size() == 2 and party[1].level == null)
	party[0].get_node("Screens").leave()
	await until(func(): return party[2].level == null)


func _player(title: String) -> FlankCampaign:
	var game := Player.make(folder.get_current_dir())
	game.get_node("Lobby").fake_steam = steam.add_player(title)
	machine(game)
	game.get_node("Screens/%Friends").pressed.emit()
	return game
