@tool
extends "res://tests/runner/run.gd"
## The runner for tests that need the editor. `cargo xtask test editor [FILTER]` starts it.


func _start_up() -> void:
	for frame in 20:
		await process_frame
		while EditorInterface.get_resource_filesystem().is_scanning():
			await process_frame
	while EditorInterface.close_scene() == OK:
		await process_frame


func _shut_down() -> void:
	# The editor's own way out, which releases what it holds.
	root.propagate_notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)


## The editor keeps nodes outside the tree. Real leaks show in the log when it exits.
func _orphans() -> Array[int]:
	return []
