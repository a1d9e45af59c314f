@tool
extends Button
## Bakes an RTS map. One that is there is changed in place, so every setup that has it follows.

const BAKED: Array[StringName] = [&"map_name", &"size", &"terrain", &"starts", &"placements"]

var baker: FlankMapBaker


func _init() -> void:
	text = "Bake Map"
	tooltip_text = (
		"Turn the collision and the markers under this node into a map.\n"
		+ "Press it again after each change."
	)


func _pressed() -> void:
	var map := baker.bake()
	# The baker has logged what is wrong.
	if map == null:
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Bake Map", UndoRedo.MERGE_DISABLE, baker)
	if baker.map == null:
		history.add_do_property(baker, &"map", map)
		history.add_undo_property(baker, &"map", null)
	else:
		history.force_fixed_history()
		for property in BAKED:
			history.add_do_property(baker.map, property, map.get(property))
			history.add_undo_property(baker.map, property, baker.map.get(property))
	history.commit_action()
