extends Node
## Loads the options, and puts each sound that has no bus of its own on Effects or Interface.

const Options := preload("options.gd")
const Parts := preload("../prefabs/player/parts.gd")


func _enter_tree() -> void:
	Options.load_once()
	get_tree().node_added.connect(_route)
	for node in get_parent().find_children("*", "", true, false):
		_route(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_route)


func _route(node: Node) -> void:
	if (node is AudioStreamPlayer or node is AudioStreamPlayer3D) and node.get(&"bus") == &"Master":
		var is_of_world := node is AudioStreamPlayer3D or Parts.actor_of(node) != null
		node.set(&"bus", &"Effects" if is_of_world else &"Interface")
