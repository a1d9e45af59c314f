extends SceneTree
## Writes the arena's level file, which `flank serve` and the tests of the rules use.
##
## godot --headless -s tools/save_docks.gd


func _initialize() -> void:
	var arena := (load("res://scenes/arena/arena.tscn") as PackedScene).instantiate()
	root.add_child(arena)
	await (arena.get_node("World") as FlankWorld).level_ready
	# They are hidden by day, and a server needs them for its matches at night.
	(arena.get_node("Docks/Lamps") as Node3D).show()
	quit((arena.get_node("Match") as FlankMatch).save_level("res://scenes/arena/maps/docks.level"))
