@tool
extends HSplitContainer
## The debugger's tab: a running game's actors, and the state of the chosen one.

## Asks the game for its actors, and for the state of this one.
signal polled(actor_path: String)

const PacePlot := preload("pace_plot.gd")
const Sheet := preload("sheet.gd")

var _paths := PackedStringArray()
var _chosen := ""
var _running := false

@onready var plot: PacePlot = %Plot
@onready var _filter: LineEdit = %Filter
@onready var _actors: ItemList = %Actors
@onready var _status: Label = %Status
@onready var _sheet: Sheet = %Sheet
@onready var _timer: Timer = $Poll


func start() -> void:
	_running = true
	_paths.clear()
	plot.clear()
	_list_actors()
	_sheet.show_details({})
	_status.text = "Waiting for a game that has actors."
	_on_visibility_changed()


## Leaves the last report in view.
func stop() -> void:
	_running = false
	_status.text = "The game has stopped."
	_timer.stop()


func show_report(paths: PackedStringArray, details: Dictionary) -> void:
	if paths != _paths:
		_paths = paths
		if _chosen.is_empty() and not paths.is_empty():
			_chosen = paths[0]
		_list_actors()
	_sheet.show_details(details)
	if not details.is_empty():
		_status.text = "%s, at tick %s" % [details.get("key", ""), details.get("tick", 0)]
	elif paths.is_empty():
		_status.text = "The game has no actors."
	else:
		_status.text = "" if _chosen in paths else "%s is not in the game." % _chosen


func _list_actors() -> void:
	_actors.clear()
	for path in _paths:
		if _filter.text.is_empty() or path.containsn(_filter.text):
			var item := _actors.add_item(path.trim_prefix("/root/"))
			_actors.set_item_metadata(item, path)
			if path == _chosen:
				_actors.select(item)


func _poll() -> void:
	if _running:
		polled.emit(_chosen)


func _on_actors_item_selected(item: int) -> void:
	_chosen = _actors.get_item_metadata(item)
	_sheet.show_details({})
	_poll()


func _on_visibility_changed() -> void:
	if not is_node_ready():
		return
	if _running and is_visible_in_tree():
		_timer.start()
		_poll()
	else:
		_timer.stop()
