extends "online_case.gd"

const StandIns := preload("res://addons/flank/lobby/stand_ins.gd")


func _exit_tree():
	super()
	FlankSteam.stop()


func test_a_lobby_is_found_joined_and_played_over_steam():
	await _play_through(steam_lobby("Ada"), steam_lobby("Bo"), "FlankSteamPeer")


func test_the_same_calls_do_that_on_a_lan():
	var lobbies := ["Ada", "Bo"].map(_loopback_lobby)
	await _play_through(lobbies[0], lobbies[1], "FlankQuicPeer")


func test_a_guest_can_load_the_level_long_before_the_host():
	var lobbies := [steam_lobby("Ada"), steam_lobby("Bo")]
	await gather(lobbies)
	await start(lobbies)
	var client := level(Callable(), lobbies[1].get_viewport())
	await pause(300)
	server = level(Callable(), lobbies[0].get_viewport())
	await settle(client)
	equal(server.get_players().size(), 2)


func test_an_invitation_opens_steam_and_joins():
	var host := steam_lobby("Ada")
	await gather([host])
	equal(FlankSteam.start_fake(steam), OK)
	equal(
		FlankSteam.get_friends().map(func(friend): return friend.join_code),
		[host.current.join_code]
	)
	equal(host.invite(steam.steam_id), &"")
	check(steam.accept_invite())
	await until(func(): return FlankSteam.pending_invite == host.current.join_code)
	var guest: FlankLobby = machine(FlankLobby.new())
	await until(func(): return guest.members.size() == 2)
	equal([guest.service, FlankSteam.pending_invite], [FlankLobby.SERVICE_STEAM, ""])
	equal(machine(FlankLobby.new()).open(FlankLobby.SERVICE_STEAM), ERR_ALREADY_IN_USE)


func test_presence_achievements_and_leaderboards_reach_steam():
	var rival := steam.add_player("Rival")
	var uploads := record(FlankSteam.score_uploaded)
	var boards := record(FlankSteam.leaderboard_fetched)
	for entry in [[rival, 50], [steam, 70], [steam, 90]]:
		FlankSteam.start_fake(entry[0])
		var count := uploads.size()
		equal(FlankSteam.upload_score("lap", entry[1], true), OK)
		await until(func(): return uploads.size() > count)
	equal(uploads.map(func(event): return event.rank), [1, 2, 2])
	for board in ["lap", "none"]:
		FlankSteam.fetch_leaderboard(board)
		await until(func(): return boards.any(func(event): return event.leaderboard == board))
	equal(
		boards[0].rows.map(func(row): return [row.rank, row.player_name, row.score]),
		[[1, "Rival", 50], [2, "Player", 70]]
	)
	equal(boards[1].error, "there is no such leaderboard")
	FlankSteam.set_rich_presence("status", "In the yard")
	FlankSteam.set_achievement("FIRST")
	equal(steam.get_rich_presence("status"), "In the yard")
	equal(["FIRST", "SECOND"].map(FlankSteam.has_achievement), [true, false])
	expect_error("value has 300 bytes")
	equal(FlankSteam.set_rich_presence("status", "x".repeat(300)), ERR_INVALID_PARAMETER)
	for source in [FlankSteam.score_uploaded, FlankSteam.leaderboard_fetched]:
		source.disconnect(source.get_connections()[0].callable)


func test_a_strangers_name_a_burst_of_scores_and_the_status_all_show():
	var stranger := steam.add_player("Stranger")
	stranger.is_stranger = true
	FlankSteam.start_fake(stranger)
	for board in ["lap", "kills"]:
		FlankSteam.upload_score(board, 5)
	equal(FlankSteam.waiting_scores, 2)
	for board in ["lap", "kills"]:
		var upload: FlankSteamEvent = await FlankSteam.score_uploaded
		equal([upload.leaderboard, upload.error], [board, ""])
	equal(FlankSteam.waiting_scores, 0)
	FlankSteam.start_fake(steam)
	FlankSteam.fetch_leaderboard("kills")
	equal((await FlankSteam.leaderboard_fetched).rows[0].player_name, "Stranger")
	FlankSteam.set_rich_presence("status", "In the yard")
	equal([steam.friends_list_text, FlankSteam.get_friends()], ["In the yard", []])


func test_a_guest_who_loses_steam_for_a_moment_is_back_in_the_lobby():
	var lobbies := ["Ada", "Bo"].map(steam_lobby)
	await gather(lobbies)
	lobbies[1].fake_steam.is_offline = true
	await until(func(): return lobbies[0].members.size() == 1)
	lobbies[1].fake_steam.is_offline = false
	await until(func(): return lobbies[0].members.size() == 2)


func test_stand_ins_that_were_left_in_a_scene_leave_steam_alone_in_a_release():
	FlankSteam.start_fake(steam.add_player("Real"))
	var level := Node.new()
	var stand_ins: Node = StandIns.new()
	stand_ins.lobby = steam_lobby("Ada")
	stand_ins.set("_is_release", true)
	level.add_child(stand_ins)
	stand_ins.owner = level
	add_child(level)
	equal([FlankSteam.player_name, stand_ins.get_child_count()], ["Real", 0])
	level.free()
	check(FlankSteam.is_running())


func test_refusals_say_why_and_mistakes_are_logged():
	var lobby := FlankLobby.new()
	equal(lobby.open(FlankLobby.SERVICE_LOOPBACK), ERR_UNAVAILABLE)
	machine(lobby)
	equal([lobby.host(), lobby.open(FlankLobby.SERVICE_STEAM)], [&"offline", ERR_UNAVAILABLE])
	equal(lobby.last_error, "Steam is off: the game has not started it")
	lobby = steam_lobby("Ada")
	equal([lobby.send_chat("hi"), lobby.join("nonsense")], [&"no-lobby", &"invalid"])
	await gather([lobby])
	equal([lobby.host(), lobby.start_match()], [&"busy", &"too-few"])
	var mistakes := {
		"the team is 2": lobby.choose_team.bind(2),
		"the value has 9000 bytes": lobby.set_lobby_data.bind("map", "x".repeat(9000)),
		"would have 3007 bytes": lobby.set_member_data.bind("kit", "x".repeat(3000)),
		"5 is no other member": lobby.kick.bind(5),
		"the filter map must be": lobby.search_where.bind({map = 1.5}),
	}
	for message in mistakes:
		expect_error(message)
		equal(mistakes[message].call(), &"invalid")


func test_a_handler_can_leave_switch_or_free_the_lobby():
	for reaction in ["leave", "open", "queue_free"]:
		var lobbies := [steam_lobby("Ada"), steam_lobby("Bo")]
		await gather(lobbies)
		var react := Callable(lobbies[0], reaction).bindv([0] if reaction == "open" else [])
		lobbies[0].match_started.connect(react.unbind(1))
		var api: MultiplayerAPI = lobbies[0].multiplayer
		lobbies[1].is_ready = true
		await until(func(): return lobbies[0].start_match().is_empty())
		await until(func(): return lobbies[1].members.size() == 1)
		check(lobbies[1].local_member.is_owner and api.multiplayer_peer is OfflineMultiplayerPeer)


func test_a_lobby_goes_on_while_the_game_is_paused():
	get_tree().paused = true
	var lobbies := [steam_lobby("Ada"), steam_lobby("Bo")]
	for lobby in lobbies:
		lobby.max_players = 2
		lobby.quick_match()
	await until(
		func(): return lobbies.all(func(lobby): return lobby.state == FlankLobby.STATE_PLAYING)
	)
	get_tree().paused = false
	equal(lobbies[0].members.map(func(member): return member.team).max(), 1)


func _loopback_lobby(title: String) -> FlankLobby:
	var lobby: FlankLobby = machine(FlankLobby.new())
	lobby.player_name = title
	lobby.game_name = "test %d" % OS.get_process_id()
	lobby.discovery_port = 25_200
	equal(lobby.open(FlankLobby.SERVICE_LOOPBACK), OK)
	return lobby


func _play_through(host: FlankLobby, guest: FlankLobby, peer_class: String):
	server = level(Callable(), host.get_viewport())
	var client := level(Callable(), guest.get_viewport())
	var teams := {}
	server.peer_joined.connect(
		func(player): teams[player.peer_id] = host.get_member_of_peer(player.peer_id).team
	)
	await gather([host])
	host.title = "Night shift"
	host.set_lobby_data("level", "12")
	while guest.listings.is_empty():
		guest.search_where({level = 12})
		await guest.search_finished
	for filter in [[Vector2i(0, 5), 0], [Vector2i(10, 20), 1], [12, 1]]:
		guest.search_where({level = filter[0]})
		await guest.search_finished
		equal(guest.listings.size(), filter[1])
	equal([guest.listings[0].title, guest.listings[0].data], ["Night shift", {level = "12"}])
	guest.set_member_data("kit", "medic")
	var arrivals := record(host.member_joined)
	guest.join(guest.listings[0].join_code)
	await until(func(): return guest.state == FlankLobby.STATE_IN_LOBBY and arrivals.size() == 1)
	equal([arrivals[0].member.player_name, arrivals[0].member.data], ["Bo", {kit = "medic"}])
	for round_number in 2:
		teams.clear()
		await start([host, guest])
		await settle(client)
		equal(
			[guest.match_peer.get_class(), teams],
			[peer_class, {1: 0, guest.local_member.peer_id: 1}]
		)
		var endings := record(guest.match_ended)
		host.end_match()
		await until(func(): return endings.size() == 1 and client.role == FlankNetwork.ROLE_OFFLINE)
		equal(
			[endings[0].text, server.role], ["the host ended the match", FlankNetwork.ROLE_OFFLINE]
		)
		await until(func(): return not guest.current.is_playing)


func test_a_match_ends_when_a_peer_is_replaced_or_never_polled():
	var lobbies := [steam_lobby("Ada"), steam_lobby("Bo")]
	lobbies[1].sets_multiplayer_peer = false
	await gather(lobbies)
	await start(lobbies)
	lobbies[0].multiplayer.multiplayer_peer = null
	await until(func(): return lobbies.all(func(lobby): return lobby.match_peer == null))
	equal(lobbies[1].state, FlankLobby.STATE_IN_LOBBY)


func test_stand_ins_who_host_still_start_a_quick_match_on_a_second_visit():
	var lobby: FlankLobby = machine(FlankLobby.new())
	lobby.fill_seconds = 0.5
	for visit in 2:
		var stand_ins: Node = StandIns.new()
		stand_ins.lobby = lobby
		stand_ins.fake.delay_seconds = 0.05
		lobby.add_child(stand_ins)
		lobby.open(FlankLobby.SERVICE_STEAM)
		await pause(1000)
		lobby.search()
		await lobby.search_finished
		equal(lobby.listings.size(), 2)
		if visit == 0:
			stand_ins.free()
	equal(lobby.quick_match(), &"")
	await until(func(): return lobby.state == FlankLobby.STATE_PLAYING)
