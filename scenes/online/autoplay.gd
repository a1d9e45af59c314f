extends "res://scenes/range/pilot.gd"
## Takes one of two players through the lobby screen and a short match, and quits.
##
## After `-- --lobby`: `--player=Ada` or `Bo`, `--mode=arena` or `battle`, and `--quick` or `--lan`.
## With `--matchmaker=URL` it queues there instead.

const Hunter := preload("res://scenes/arena/hunter.gd")

var _flags: Dictionary[String, String] = {}

@onready var _lobby: FlankLobby = get_parent().get(&"lobby")
@onready var _screen: Control = get_parent().get(&"screen")


func _ready() -> void:
	patience = 90.0
	for argument in OS.get_cmdline_user_args():
		_flags[argument.get_slice("=", 0).trim_prefix("--")] = argument.get_slice("=", 1)
	_lobby.player_name = _flags.player
	_lobby.game_name = _flags.get("game", "")
	_lobby.fill_seconds = 1.0
	if "matchmaker" in _flags:
		await _queue()
		return
	get_parent().call(&"choose_mode", _flags.mode)
	_lobby.set_member_data("faction", "foundry" if _flags.player == "Ada" else "brood")
	await _click("%Lan" if "lan" in _flags else "%Loopback")
	if "quick" in _flags:
		await _click("%Browser/%Quick")
	else:
		await _meet()
	await insist(
		"it plays over QUIC",
		func() -> bool: return multiplayer.multiplayer_peer is FlankQuicPeer and not _screen.visible
	)
	var is_host := multiplayer.is_server()
	print("autoplay: result ", await (_fight if _flags.mode == "arena" else _battle).call())
	if is_host:
		await insist("the guest is done", func() -> bool: return multiplayer.get_peers().is_empty())
	await press(&"showcase_menu")
	await insist(
		"it is back in the lobby",
		func() -> bool: return _screen.visible and _lobby.match_peer == null
	)
	await wait(0.5)
	print("autoplay: done")
	get_tree().quit()


func _click(path: NodePath) -> void:
	var button: Button = _screen.get_node(path)
	await insist(
		"it presses " + button.text,
		func() -> bool: return button.is_visible_in_tree() and not button.disabled
	)
	button.pressed.emit()


func _meet() -> void:
	var chat: RichTextLabel = _screen.get_node("%Room/%Chat/%Log")
	if _flags.player == "Ada":
		await _click("%Browser/%Host")
		await insist("it is greeted", func() -> bool: return "Bo: [b]hi" in chat.get_parsed_text())
		await insist("Bo is ready", func() -> bool: return _lobby.members[1].is_ready)
		await _click("%Room/%Start")
	else:
		await _click("%Browser/%Join")
		await _click("%Room/%Ready")
		(_screen.get_node("%Room/%Chat/%Line") as LineEdit).text_submitted.emit("[b]hi")


func _queue() -> void:
	var page := _screen.get_node("%Queue")
	page.get_node("Matchmaker").set(&"accounts_path", _flags.accounts)
	(page.get_node("%Address") as LineEdit).text = _flags.matchmaker
	await _click("%Matchmaker")
	# The server may not have registered yet.
	while not await until(func() -> bool: return not page.get_node("%Find").get(&"disabled"), 2.0):
		await _click("%Queue/%Connect")
	await _click("%Queue/%Find")
	await insist("it is matched", func() -> bool: return not _screen.visible)
	print("autoplay: result ", await _fight(_flags.player == "Bo"))
	var menus: Node = get_parent().get(&"stage").get_node("Menus")
	var home: Button = menus.get_node("%Home")
	await insist("it sees the result", home.is_visible_in_tree)
	home.pressed.emit()
	var rating: Label = page.get_node("%Rating")
	await insist("it has a rating", func() -> bool: return rating.text.begins_with("Your"))
	print("autoplay: rating ", rating.text.get_slice(": ", 1))
	print("autoplay: done")
	get_tree().quit()


func _fight(hunts := not multiplayer.is_server()) -> String:
	var arena: Node = get_parent().get(&"stage")
	var game: FlankMatch = arena.get_node("Match")
	await insist("both are in the arena", func() -> bool: return game.get_players().size() == 2)
	if multiplayer.is_server():
		game.begin()
	await insist("it spawns", func() -> bool: return game.get_local_player().actor != null)
	arena.get_node("Menus/Stack").call(&"reset")
	if hunts:
		var hunter := Hunter.new()
		hunter.game = game
		game.get_local_player().actor.add_child(hunter)
	var has_scored := func(player: FlankMatchPlayer) -> bool:
		return player.kills + player.deaths == 1
	await insist(
		"one hunts the other down", func() -> bool: return game.get_players().all(has_scored)
	)
	var describe := func(player: FlankMatchPlayer) -> String:
		return "%s on team %d has %d kills" % [player.player_name, player.team, player.kills]
	var lines := game.get_players().map(describe)
	lines.sort()
	return ", ".join(lines)


func _battle() -> String:
	var lockstep: FlankLockstep = get_parent().get(&"stage").get(&"lockstep")
	await insist("the match runs", func() -> bool: return lockstep.tick > 0)
	var player := lockstep.local_player
	var base := lockstep.get_unit(lockstep.get_units(player)[0])
	await insist(
		"it has the faction that it chose",
		func() -> bool: return base.type_name == (&"core" if _flags.player == "Ada" else &"nest")
	)
	var trained: Dictionary[int, bool] = {}
	lockstep.unit_completed.connect(
		func(event: FlankBattleEvent) -> void: trained[event.player] = true
	)
	lockstep.order_produce([base.id], base.products[0])
	await insist("both train a unit", func() -> bool: return trained.size() == 2)
	if player == 1:
		lockstep.order_resign()
	await insist("the match is over", func() -> bool: return lockstep.is_over)
	lockstep.paused = true
	await wait(2.0)
	return (
		"team %d won at tick %d, hash %d"
		% [lockstep.winning_team, lockstep.tick, lockstep.state_hash()]
	)
