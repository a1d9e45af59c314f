extends RefCounted
## Finds an actor and its components.


## The nearest FlankActor above a node, or null.
static func actor_of(node: Node) -> FlankActor:
	while node != null and node is not FlankActor:
		node = node.get_parent()
	return node


## The actor's component of a class, or null.
static func find(actor: FlankActor, type: String) -> Node:
	if not is_instance_valid(actor):
		return null
	for child in actor.get_children():
		if child.is_class(type):
			return child
	return actor.find_children("*", type, true, false).pop_front()


## Has a node process again whenever the control of an actor changes. So its `_process` can call
## `set_process(false)` once it has seen that another machine controls the actor.
static func wake_with_control(node: Node, actor: FlankActor) -> void:
	if actor != null:
		actor.control_changed.connect(node.set_process.bind(true))
