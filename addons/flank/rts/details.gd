extends PanelContainer
## Shows the selection: one unit with its numbers and its queue, or a tile for each type.

const Parts := preload("parts.gd")

@export var view: FlankBattleView

var _text: Label
var _bar := ProgressBar.new()
var _tiles := HBoxContainer.new()
## The names on the tiles.
var _shown := PackedStringArray()

@onready var _lockstep := view.find_lockstep()


func _ready() -> void:
	var rows := VBoxContainer.new()
	add_child(rows)
	_text = Parts.label(rows, "")
	_bar.show_percentage = false
	_bar.max_value = 1.0
	_bar.step = 0.0
	rows.add_child(_bar)
	rows.add_child(_tiles)


func _process(_delta: float) -> void:
	var ids := view.selection
	visible = not ids.is_empty()
	_bar.hide()
	if ids.size() == 1:
		_show_one(_lockstep.get_unit(ids[0]))
	elif visible:
		var lists := _lockstep.sort_by_type(ids).slice(0, 8)
		var type_of := func(same: PackedInt32Array) -> String:
			return _lockstep.get_unit(same[0]).type_name
		_text.text = "%d selected" % ids.size()
		_lay_tiles(lists.map(type_of))
		for i in lists.size():
			_label_tile(i, str(lists[i].size()))


func _show_one(unit: FlankUnit) -> void:
	var facts := ["%d left" % unit.cargo]
	if unit.player >= 0 or unit.cargo == 0:
		facts = ["Health %d of %d" % [unit.health, unit.max_health], "Armor %d" % unit.armor]
	if unit.attack > 0:
		facts.append("Attack %d" % unit.attack)
	_text.text = "%s\n%s" % [Parts.title(unit.type_name, _lockstep), "    ".join(facts)]
	var is_open := _lockstep.viewing_player in [-1, unit.player]
	var queue := PackedStringArray([unit.type_name]) if unit.built < 1.0 else unit.queue
	_lay_tiles(queue if is_open else PackedStringArray())
	for i in _shown.size():
		_label_tile(i, "Cancel" if unit.player == _lockstep.local_player else "")
	_bar.visible = not _shown.is_empty()
	_bar.value = unit.built if unit.built < 1.0 else unit.progress


func _lay_tiles(names: PackedStringArray) -> void:
	if names != _shown:
		_shown = names
		Parts.clear(_tiles)
		for i in names.size():
			var tile := Parts.tile(_tiles, "", Vector2(56, 54))
			tile.icon = _lockstep.get_product(names[i]).icon
			tile.tooltip_text = Parts.title(names[i], _lockstep)
			tile.pressed.connect(_on_tile_pressed.bind(i))


func _label_tile(at: int, text: String) -> void:
	var tile: Button = _tiles.get_child(at)
	tile.text = text if tile.icon != null else "%s\n%s" % [tile.tooltip_text, text]


func _on_tile_pressed(at: int) -> void:
	var lists := _lockstep.sort_by_type(view.selection)
	if view.selection.size() == 1:
		_lockstep.order_cancel(view.selection, at)
	elif at < lists.size():
		view.selection = lists[at]
