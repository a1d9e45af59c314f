extends Node
## Gives the camera, the HUD and the mouse to the machine that controls the actor, and to no other.

@export var actor: FlankActor
@export var camera: Camera3D
## Hidden and stopped while another machine controls the actor.
@export var local_nodes: Array[Node] = []

var _is_local := true


# Before the camera enters the tree, where it would take over the screen.
func _enter_tree() -> void:
	if actor != null and camera != null and not actor.is_locally_controlled():
		camera.current = false


func _ready() -> void:
	if actor != null:
		actor.control_changed.connect(_follow_control)
	_follow_control()


func _follow_control() -> void:
	if actor == null or actor.is_locally_controlled() == _is_local:
		return
	_is_local = not _is_local
	for node: Node in local_nodes:
		if node != null:
			node.process_mode = PROCESS_MODE_INHERIT if _is_local else PROCESS_MODE_DISABLED
			node.set(&"visible", _is_local)
	if _is_local and camera != null:
		camera.make_current()
