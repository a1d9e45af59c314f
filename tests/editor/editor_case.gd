@tool
extends "res://tests/runner/case.gd"
## Base of the tests that run inside the editor, each on a new edited scene.
##
## The `.gdignore` in this folder keeps them out of the run that has no editor.

var scene: Node3D


func _exit_tree():
	if scene != null:
		EditorInterface.close_scene()


func open_scene() -> void:
	scene = Node3D.new()
	scene.name = "Level"
	EditorInterface.add_root_node(scene)
	await settle()


## Adds a node to the edited scene, as a designer would.
func add(node: Node, properties := {}, parent: Node = scene) -> Node:
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node, true)
	node.owner = scene
	return node


func settle() -> void:
	for frame in 3:
		await get_tree().process_frame


func history_of(object: Object) -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))


## The controls under `parent` that have the script of that name from the addon's editor folder.
func controls(parent: Node, file: String) -> Array[Node]:
	var script := load("res://addons/flank/editor/" + file)
	var all := parent.find_children("*", "Control", true, false)
	return all.filter(func(control): return control.get_script() == script)
