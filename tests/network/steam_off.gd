extends SceneTree
## Run by the stage `steam`, with the words that the reason for Steam being off must have.


func _initialize():
	# The singleton outlives GDScript, and the game must still quit cleanly.
	FlankSteam.score_uploaded.connect(func(event): print(event))
	var lobby := FlankLobby.new()
	lobby.steam_app_id = 480
	var screen: Control = load("res://addons/flank/lobby/screen.tscn").instantiate()
	screen.lobby = lobby
	root.add_child(screen)
	root.add_child(lobby)
	await process_frame
	var status: String = screen.get_node("%Status").text
	print(status)
	var is_explained := OS.get_cmdline_user_args()[0] in status and "local network" in status
	var is_off := not FlankSteam.is_running() and FlankSteam.set_achievement("A") != OK
	is_off = is_off and FlankSteam.get_friends().is_empty() and lobby.service == 0
	screen.get_node("%Loopback").pressed.emit()
	screen.get_node("%Browser/%Host").pressed.emit()
	await lobby.entered
	if is_explained and is_off:
		print("steam: off, and a lobby is hosted without it")
	quit()
