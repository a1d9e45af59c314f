@tool
extends VBoxContainer
## The time to kill of each weapon of a table, over the range.

const METRES := 100
const SECONDS := 2.0
const MARGIN := 30.0

var table: FlankWeaponTable
## For each weapon, its seconds at each metre from 1 on.
var times: Array[PackedFloat32Array] = []

var _zone := OptionButton.new()
var _armor := SpinBox.new()
var _plot := Control.new()
var _legend := HFlowContainer.new()


func _init() -> void:
	for zone: String in ["head", "chest", "limb"]:
		_zone.add_item("Time to kill: %s" % zone)
	_zone.select(FlankHitbox.ZONE_CHEST)
	_zone.size_flags_horizontal = SIZE_EXPAND_FILL
	_zone.item_selected.connect(refresh.unbind(1))
	_armor.prefix = "Armor"
	_armor.value_changed.connect(refresh.unbind(1))
	_plot.custom_minimum_size.y = 200.0 * EditorInterface.get_editor_scale()
	_plot.draw.connect(_on_plot_draw)
	var options := HBoxContainer.new()
	options.add_child(_zone)
	options.add_child(_armor)
	for part: Node in [options, _plot, _legend]:
		add_child(part)


func refresh() -> void:
	times.clear()
	for label in _legend.get_children():
		label.queue_free()
	var weapons := table.weapons.filter(is_instance_valid)
	for metres in range(1, METRES + 1):
		var column := table.get_times_to_kill(metres, _zone.selected, 100.0, _armor.value)
		if column.is_empty():
			break
		times.resize(column.size())
		for i in column.size():
			times[i].append(column[i])
	for i in times.size():
		var label := Label.new()
		label.text = weapons[i].display_name
		label.add_theme_color_override(&"font_color", _color(i))
		_legend.add_child(label)
	_plot.queue_redraw()


func _color(index: int) -> Color:
	return Color.from_ok_hsl(float(index) / times.size(), 0.9, 0.62 + 0.16 * (index % 2))


func _point(metres: float, seconds: float) -> Vector2:
	var margin := MARGIN * EditorInterface.get_editor_scale()
	var room := _plot.size - Vector2(margin * 1.3, margin)
	return Vector2(margin, margin * 0.3) + Vector2(metres / METRES, 1.0 - seconds / SECONDS) * room


func _on_plot_draw() -> void:
	var font := get_theme_default_font()
	var small := roundi(get_theme_default_font_size() * 0.75)
	var ink := get_theme_color(&"font_color", &"Label")
	for i in 5:
		var seconds := SECONDS * i / 4.0
		var metres := METRES * i / 4.0
		_plot.draw_line(_point(0.0, seconds), _point(METRES, seconds), Color(ink, 0.15))
		_plot.draw_line(_point(metres, 0.0), _point(metres, SECONDS), Color(ink, 0.15))
		var left := Vector2(0.0, _point(0.0, seconds).y + small * 0.3)
		_plot.draw_string(font, left, "%s s" % seconds, HORIZONTAL_ALIGNMENT_LEFT, -1, small, ink)
		var below := _point(metres, 0.0) + Vector2(-small * 2.2, small * 1.4)
		_plot.draw_string(font, below, "%d m" % metres, HORIZONTAL_ALIGNMENT_LEFT, -1, small, ink)
	for weapon in times.size():
		for i in range(1, times[weapon].size()):
			var pair := times[weapon].slice(i - 1, i + 1)
			if maxf(pair[0], pair[1]) <= SECONDS:
				_plot.draw_line(_point(i, pair[0]), _point(i + 1, pair[1]), _color(weapon), 2.0)
