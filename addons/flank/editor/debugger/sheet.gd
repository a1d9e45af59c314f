@tool
extends HBoxContainer
## Lays out one actor's state in three tables.

## For each table, the keys of the report that it shows.
const TABLES: Array[Array] = [
	["attributes", "mind"], ["slots", "tags"], ["effects", "cooldowns", "refusals"]
]
## A maximum this high only stands for "no limit", and is left out.
const UNBOUNDED := 1e6

var _sections: Dictionary[String, TreeItem] = {}


func _ready() -> void:
	for index in TABLES.size():
		var table: Tree = get_child(index)
		table.set_column_expand_ratio(0, 2)
		var root := table.create_item()
		for key: String in TABLES[index]:
			var section := root.create_child()
			section.set_text(0, key.capitalize())
			for column in table.columns:
				table.set_column_clip_content(column, true)
				section.set_selectable(column, false)
			_sections[key] = section
	_color_headings()
	theme_changed.connect(_color_headings)


func show_details(details: Dictionary) -> void:
	for key in _sections:
		var rows: Array[PackedStringArray] = []
		for entry: Variant in details.get(key, []):
			rows.append(_cells(key, entry))
		if key == "refusals":
			rows.reverse()
		_fill(_sections[key], rows)


func _color_headings() -> void:
	for key in _sections:
		_sections[key].set_custom_color(0, get_theme_color(&"accent_color", &"Editor"))


## Reuses the items, so that the selection and the scroll position outlast a report.
static func _fill(section: TreeItem, rows: Array[PackedStringArray]) -> void:
	while section.get_child_count() > rows.size():
		section.get_child(-1).free()
	while section.get_child_count() < rows.size():
		section.create_child()
	for index in rows.size():
		section.get_child(index).set_text(0, rows[index][0])
		section.get_child(index).set_text(1, rows[index][1])
		section.get_child(index).set_expand_right(0, rows[index][1].is_empty())


static func _cells(key: String, entry: Variant) -> PackedStringArray:
	match key:
		"attributes":
			var limit := " / " + _text(entry[2]) if entry[2] < UNBOUNDED else ""
			return [entry[0], _text(entry[1]) + limit]
		"mind":
			return entry
		"slots":
			return [entry[0], _text(entry[1])]
		"effects", "cooldowns":
			var ends: bool = is_finite(entry[1]) and entry[1] > 0.0
			return [entry[0], "%.1f s" % entry[1] if ends else "until removed"]
		"refusals":
			return ["%s: %s" % [entry[1], entry[2]], "tick %d" % entry[0]]
	return [entry, ""]


static func _text(value: Variant) -> String:
	if value is Vector3:
		return "%s, %s, %s" % [_text(value.x), _text(value.y), _text(value.z)]
	return String.num(snappedf(value, 0.01), 2).trim_suffix(".0") if value is float else str(value)
