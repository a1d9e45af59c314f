extends RefCounted
## Checks the nodes that a part of a match has to be given.


## Says which of these properties are empty, and stops the node then, or once one of them has left.
static func check(node: Node, properties: Array[StringName]) -> bool:
	for property in properties:
		var other: Node = node.get(property)
		if other == null:
			push_error("%s: set its %s to that of the level." % [node.get_path(), property])
			node.process_mode = Node.PROCESS_MODE_DISABLED
			return false
		var stop := node.set_process_mode.bind(Node.PROCESS_MODE_DISABLED)
		if not other.tree_exiting.is_connected(stop):
			other.tree_exiting.connect(stop)
			other.tree_entered.connect(node.set_process_mode.bind(node.process_mode))
	return true
