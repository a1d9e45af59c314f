extends "network_case.gd"
## Base of the tests of lobbies and peers, which run on the clock and not on frames.

var steam := FlankFakeSteam.new()


func _init():
	steam.delay_seconds = 0.004


func until(condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 30_000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			check(false, "it never happened: %s" % get_stack().slice(1, 3))
			return
		OS.delay_usec(500)
		await frames(1)


func pause(milliseconds: int) -> void:
	var end := Time.get_ticks_msec() + milliseconds
	await until(func(): return Time.get_ticks_msec() > end)


## A player of the fake Steam, on a machine of their own.
func steam_lobby(title: String) -> FlankLobby:
	var lobby := FlankLobby.new()
	lobby.fake_steam = steam.add_player(title)
	machine(lobby)
	equal(lobby.open(FlankLobby.SERVICE_STEAM), OK)
	return lobby


## The first hosts, and the others join in turn.
func gather(lobbies: Array) -> void:
	equal(lobbies[0].host(), &"")
	await until(func(): return lobbies[0].current != null)
	for count in range(2, lobbies.size() + 1):
		equal(lobbies[count - 1].join(lobbies[0].current.join_code), &"")
		await until(
			func():
				return lobbies.slice(0, count).all(
					func(lobby): return lobby.members.size() == count
				)
		)


func start(lobbies: Array) -> void:
	for lobby in lobbies:
		lobby.is_ready = true
	await until(func(): return lobbies[0].start_match().is_empty())
	await until(func(): return lobbies.all(func(lobby): return lobby.match_peer != null))
