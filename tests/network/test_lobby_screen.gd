extends "online_case.gd"

const SCREEN := preload("res://addons/flank/lobby/screen.tscn")
const ONLINE := preload("res://scenes/online/online.tscn")
const CHECK := preload("res://addons/flank_steam/check.tscn")


func _exit_tree():
	super()
	FlankSteam.stop()


func test_markup_in_names_titles_and_chat_stays_text():
	var host := steam_lobby("[img]res://x.png[/img]%s\n" + "W".repeat(200))
	host.title = "[url=x]%d[/url]"
	await gather([host])
	var screen := _screen(steam_lobby("Bo"))
	var list: ItemList = screen.get_node("%Browser/%List")
	await until(func(): return list.item_count == 1)
	check("[url=x]%d[/url]" in list.get_item_text(0))
	_press(screen, "%Browser/%Join")
	await until(func(): return screen.lobby.members.size() == 2)
	host.send_chat("[color=red]boo[/color]")
	var chat: RichTextLabel = screen.get_node("%Room/%Chat/%Log")
	await until(func(): return "boo" in chat.get_parsed_text())
	equal(
		chat.get_parsed_text(),
		"[img]res://x.png[/img]%s" + "W".repeat(40) + ": [color=red]boo[/color]\n"
	)
	check(screen.get_node("Rows").get_combined_minimum_size().x <= 1280 - 96)


func test_an_owner_kicks_and_the_guest_reads_why():
	var screens := ["Ada", "Bo"].map(steam_lobby).map(_screen)
	await gather(screens.map(func(screen): return screen.lobby))
	screens[0].get_node("%Room/%Teams").get_child(1).list.item_selected.emit(0)
	_press(screens[0], "%Room/%Kick")
	await until(func(): return screens[1].get_node("%Browser").visible)
	equal(screens[1].get_node("%Status").text, "The host sent you away.")


func test_quick_match_is_one_click_with_the_stand_ins_in_both_games():
	for mode in ["arena", "battle"]:
		# The scene would start a real Steam, if the machine has one.
		FlankSteam.start_fake(steam)
		var online := machine(ONLINE.instantiate())
		online.lobby.open(FlankLobby.SERVICE_NONE)
		online.choose_mode(mode)
		online.screen.extras.get_node("Modes/Pretend").pressed.emit()
		_press(online.screen, "%Browser/%Quick")
		await until(func(): return online.lobby.state == FlankLobby.STATE_PLAYING)
		check(online.lobby.local_member.is_owner and not online.screen.visible)
		if mode == "arena":
			await until(func(): return online.stage.game.get_local_player() != null)
		else:
			await until(func(): return online.stage.lockstep.tick > 5)
		online.lobby.end_match()
		await until(func(): return online.screen.visible)
		online.free()


func test_the_steam_check_passes_over_the_fake():
	var logs := []
	for title in ["Ada", "Bo"]:
		var account := steam.add_player(title)
		FlankSteam.start_fake(account)
		var scene := CHECK.instantiate()
		scene.get_node("%Lobby").fake_steam = account
		logs.append(machine(scene).get_node("%Log"))
		await until(func(): return "leaderboard" in logs[-1].get_parsed_text())
	var lobbies := logs.map(func(log): return log.get_node("%Lobby"))
	await gather(lobbies)
	await start(lobbies)
	await until(func(): return logs.all(func(log): return "has ended" in log.get_parsed_text()))
	var text: String = logs[0].get_parsed_text() + logs[1].get_parsed_text()
	check("FAIL" not in text and "a long packet" in text and "datagrams" in text, text)


func _screen(lobby: FlankLobby) -> Control:
	var screen := SCREEN.instantiate()
	screen.lobby = lobby
	lobby.add_sibling(screen)
	return screen


func _press(screen: Control, path: NodePath):
	var button: Button = screen.get_node(path)
	check(button.is_visible_in_tree() and not button.disabled, str(path))
	button.pressed.emit()
