@tool
extends EditorPlugin
## Flank's editor tools. The extension loads this script, so there is no plugin to enable.

const AnchorButton := preload("anchor_button.gd")
const BoxGizmo := preload("gizmos/box.gd")
const CharacterMenu := preload("character_menu.gd")
const Debugger := preload("debugger/sessions.gd")
const Gizmo := preload("gizmos/gizmo.gd")
const Inspector := preload("inspector.gd")
const MissionTemplates := preload("mission_templates.gd")
const NameInspector := preload("names/inspector.gd")
const PlaceGizmo := preload("gizmos/place.gd")
const StopsGizmo := preload("gizmos/stops.gd")

const TEMPLATES := "New Flank Mission"

var _gizmos: Array[Gizmo] = []
var _inspector: Inspector
var _name_inspector: NameInspector
var _character_menu: CharacterMenu
var _debugger: Debugger
var _button: AnchorButton
var _redraw_queued := false


func _enter_tree() -> void:
	_gizmos = [
		preload("gizmos/actor.gd").new(),
		preload("gizmos/cover_anchor.gd").new(),
		preload("gizmos/hitbox.gd").new(),
		preload("gizmos/ladder.gd").new(),
		preload("gizmos/light.gd").new(),
		preload("gizmos/map.gd").new(),
		preload("gizmos/mover.gd").new(),
		preload("gizmos/path_probe.gd").new(),
		preload("gizmos/perception.gd").new(),
		preload("gizmos/weapon.gd").new(),
		BoxGizmo.new("FlankPathArea", Color("ffa630")),
		BoxGizmo.new("FlankWater", Color("4fb4ff"), Vector3.DOWN),
		BoxGizmo.new("FlankZone", Color("ff7a45")),
		StopsGizmo.new("FlankRoute", "FlankWaypoint", Color("4fb4ff")),
		StopsGizmo.new("FlankSchedule", "FlankAppointment", Color("f58cd8")),
		PlaceGizmo.new("FlankWaypoint", Color("4fb4ff")),
		PlaceGizmo.new("FlankAppointment", Color("f58cd8")),
		PlaceGizmo.new("FlankCrowd", Color("f0f0f0")),
		PlaceGizmo.new("FlankExit", Color("00d26a")),
		PlaceGizmo.new("FlankHeatMap", Color("ffd500")),
		PlaceGizmo.new("FlankHidingPlace", Color("c98a4b")),
		PlaceGizmo.new("FlankLevelAction", Color("c58cff")),
		PlaceGizmo.new("FlankLevelTrigger", Color("c58cff")),
		PlaceGizmo.new("FlankObjective", Color("ffcc40")),
		PlaceGizmo.new("FlankPickup", Color("3ddc84")),
		PlaceGizmo.new("FlankSite", Color("ff9433")),
		PlaceGizmo.new("FlankSpawner", Color("ff4d4d")),
		PlaceGizmo.new("FlankUsable", Color("ffd500")),
		PlaceGizmo.new("FlankSpawnPoint", Color("87ceeb")),
		PlaceGizmo.new("FlankMapMarker", Color("ffd500")),
	]
	for gizmo in _gizmos:
		add_node_3d_gizmo_plugin(gizmo)
	_inspector = Inspector.new()
	add_inspector_plugin(_inspector)
	_name_inspector = NameInspector.new(get_parent())
	add_inspector_plugin(_name_inspector)
	_character_menu = CharacterMenu.new()
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _character_menu)
	add_tool_submenu_item(TEMPLATES, MissionTemplates.new())
	_debugger = Debugger.new()
	add_debugger_plugin(_debugger)
	_button = AnchorButton.new()
	_button.text = "Cover"
	_button.flat = true
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	for edited in _edit_signals():
		edited.connect(_queue_redraw)


func _exit_tree() -> void:
	for edited in _edit_signals():
		edited.disconnect(_queue_redraw)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	_button.free()
	remove_debugger_plugin(_debugger)
	_debugger.free_tabs()
	_debugger = null
	remove_tool_menu_item(TEMPLATES)
	remove_context_menu_plugin(_character_menu)
	_character_menu = null
	remove_inspector_plugin(_name_inspector)
	_name_inspector = null
	remove_inspector_plugin(_inspector)
	_inspector = null
	for gizmo in _gizmos:
		remove_node_3d_gizmo_plugin(gizmo)
	_gizmos.clear()


## A gizmo shows more than its own node: children, linked anchors, resources. Godot does not know
## that, so any edit redraws them all.
func _edit_signals() -> Array[Signal]:
	var history := EditorInterface.get_editor_undo_redo()
	return [
		history.history_changed,
		history.version_changed,
		EditorInterface.get_selection().selection_changed,
	]


func _queue_redraw() -> void:
	if not _redraw_queued:
		_redraw_queued = true
		_redraw.call_deferred()


func _redraw() -> void:
	_redraw_queued = false
	var scene := EditorInterface.get_edited_scene_root()
	if scene != null:
		for gizmo in _gizmos:
			gizmo.redraw_all(scene)
