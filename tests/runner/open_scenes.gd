@tool
extends SceneTree
## Under `--editor`, opens the scenes named after `--` and selects each of Flank's nodes in them,
## so that tool code, gizmos, warnings and inspectors all run. Godot logs what goes wrong.


func _initialize() -> void:
	await _frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	await _frames(10)
	while EditorInterface.close_scene() == OK:
		await process_frame
	for path: String in OS.get_cmdline_user_args():
		if path.begins_with("res://"):
			await _visit(path)
	print("editor: done")
	# The editor's own way out, which releases what it holds.
	root.propagate_notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)


func _visit(path: String) -> void:
	EditorInterface.open_scene_from_path(path)
	await _frames(5)
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null or scene.scene_file_path != path:
		push_error("The editor did not open %s." % path)
		return
	var inspected := {}
	for node: Node in [scene] + scene.find_children("*"):
		if node.get_class().begins_with("Flank") and not inspected.has(node.get_class()):
			inspected[node.get_class()] = true
			EditorInterface.edit_node(node)
			await _frames(2)
	EditorInterface.close_scene()
	await _frames(2)


func _frames(count: int) -> void:
	for frame in count:
		await process_frame
