@tool
extends Label
## Names the near misses of an actor or a resource, and is hidden while there are none.

var _object: Object
var _names: Object


## `names` is the extension's editor plugin.
func _init(object: Object, names: Object) -> void:
	_object = object
	_names = names
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART


func _ready() -> void:
	add_theme_color_override(&"font_color", get_theme_color(&"warning_color", &"Editor"))
	# An edit of any resource can declare a name, or take one away.
	var history := EditorInterface.get_editor_undo_redo()
	history.history_changed.connect(_refresh, CONNECT_DEFERRED)
	history.version_changed.connect(_refresh, CONNECT_DEFERRED)
	_refresh()


func _refresh() -> void:
	if not is_instance_valid(_object):
		return
	text = "\n".join(_names.call(&"get_misspellings", _object) as PackedStringArray)
	visible = not text.is_empty()
	var scene := EditorInterface.get_edited_scene_root()
	if scene != null:
		for node: Node in [scene] + scene.find_children("*", "FlankActor"):
			if node is FlankActor and _has_resources(node):
				node.update_configuration_warnings()


func _has_resources(actor: FlankActor) -> bool:
	return not actor.abilities.is_empty() or not actor.attributes.is_empty()
