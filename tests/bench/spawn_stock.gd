extends "res://tests/bench/spawn_flank.gd"
## The same scene with a plain node in place of each of Flank's, and with none of Flank's scripts.


func _populate() -> void:
	var guard := _plain((load(GUARD) as PackedScene).instantiate())
	# The prefab's script would put this in its hand.
	var rifle: PackedScene = load("res://addons/flank/prefabs/weapons/rifle_third_person.tscn")
	var held := rifle.instantiate()
	guard.get_node("Character/Hand/Grip").add_child(held)
	held.owner = guard
	_scene = PackedScene.new()
	_scene.pack(guard)
	guard.free()


func _plain(root: Node) -> Node:
	for node: Node in [root] + root.find_children("*", "", true, false):
		for connection in node.get_incoming_connections():
			(connection.signal as Signal).disconnect(connection.callable)
		node.set_script(null)
	for node in root.find_children("*", "", true, false):
		if node.owner != null:
			node.owner = root
			node.scene_file_path = ""
		if node.get_class().begins_with("Flank"):
			_replace(node)
	return _replace(root)


func _replace(node: Node) -> Node:
	var plain := Node3D.new() if node is Node3D else Node.new()
	plain.name = node.name
	node.scene_file_path = ""
	node.replace_by(plain)
	node.free()
	return plain
