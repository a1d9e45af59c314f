extends SceneTree
## The depot in a process of its own. `-- FOLDER play` loads the quick save and prints the hashes
## that follow. `-- FOLDER save` saves until it is killed.


func _initialize():
	var level: Node3D = load("res://scenes/depot/depot.tscn").instantiate()
	var arguments := OS.get_cmdline_user_args()
	level.get_node("World").auto_step = false
	level.get_node("Saves").folder = arguments[0]
	root.add_child(level)
	await process_frame
	if arguments[1] == "play" and level.saves.quick_load() == OK:
		print("hashes ", play_on(level))
	var end := Time.get_ticks_msec() + 30000
	while arguments[1] == "save" and Time.get_ticks_msec() < end:
		level.saves.data = {ballast = "x".repeat(4_000_000)}
		level.saves.quick_save()
	quit()


static func play_on(level: Node3D) -> Array:
	if level.showdown.active:
		level.showdown.trigger()
	return range(8).map(
		func(_second):
			level.world.step(60)
			return level.world.state_hash()
	)
