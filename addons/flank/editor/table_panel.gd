@tool
extends VBoxContainer
## Exports and imports a weapon table, lists its faults, and charts its times to kill.

const KillChart := preload("kill_chart.gd")

var table: FlankWeaponTable

var _message := Label.new()
var _chart := KillChart.new()
var _dialog := EditorFileDialog.new()


func _ready() -> void:
	var buttons := HBoxContainer.new()
	for mode: int in [EditorFileDialog.FILE_MODE_SAVE_FILE, EditorFileDialog.FILE_MODE_OPEN_FILE]:
		var button := Button.new()
		button.text = "Export CSV" if mode == EditorFileDialog.FILE_MODE_SAVE_FILE else "Import CSV"
		button.size_flags_horizontal = SIZE_EXPAND_FILL
		button.pressed.connect(_ask.bind(mode))
		buttons.add_child(button)
	_dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	_dialog.filters = ["*.csv, *.tsv, *.txt; Spreadsheet"]
	_dialog.file_selected.connect(_on_file_selected)
	_message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_chart.table = table
	for part: Node in [buttons, _message, _chart, _dialog]:
		add_child(part)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_say.bind(""))
	EditorInterface.get_inspector().property_edited.connect(_say.bind("").unbind(1))
	_say("")


func export_to(path: String) -> void:
	if table.export_csv(path) != OK:
		_say("Not exported. The output says why.")
		return
	# Godot would import a CSV file of the project as a translation.
	var is_in_project := ProjectSettings.localize_path(path).begins_with("res://")
	if is_in_project and not FileAccess.file_exists(path + ".import"):
		var settings := ConfigFile.new()
		settings.set_value("remap", "importer", "skip")
		FlankSaves.write_file(path + ".import", settings.encode_to_text().to_utf8_buffer())
	_say("Exported %s." % path.get_file())


## It can be undone.
func import_from(path: String) -> void:
	var before := _values()
	var count := table.weapons.size()
	if table.import_csv(path) != OK:
		_say("Not imported: %s" % table.last_error)
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Import Weapons", UndoRedo.MERGE_DISABLE, table)
	history.force_fixed_history()
	for row in before:
		var resource: Resource = row[0]
		var value: Variant = resource.get(row[1])
		if value != row[2]:
			history.add_do_property(resource, row[1], value)
			history.add_undo_property(resource, row[1], row[2])
			EditorInterface.set_object_edited(resource, true)
	history.commit_action()
	var news := "Imported %s. New weapons: %d." % [path.get_file(), table.weapons.size() - count]
	if table.ignored_columns:
		news += " Columns not read: %s." % ", ".join(table.ignored_columns)
	_say(news)


## A resource, a property and its value, for all that an import can change.
func _values() -> Array[Array]:
	var resources: Array = [table]
	for weapon: FlankWeaponDefinition in table.weapons.filter(is_instance_valid):
		resources += [weapon, weapon.primary, weapon.secondary, weapon.recoil_curve]
	var rows: Array[Array] = []
	for resource: Resource in resources.filter(is_instance_valid):
		for property in ClassDB.class_get_property_list(resource.get_class(), true):
			if property.usage & PROPERTY_USAGE_STORAGE:
				var value: Variant = resource.get(property.name)
				rows.append(
					[resource, property.name, value.duplicate() if value is Array else value]
				)
	return rows


func _say(text: String) -> void:
	var faults := table.lint()
	_message.text = ("%s\n%s" % [text, "\n".join(faults) if faults else "No faults."]).strip_edges()
	_chart.refresh()


func _ask(mode: EditorFileDialog.FileMode) -> void:
	_dialog.file_mode = mode
	_dialog.popup_file_dialog()


func _on_file_selected(path: String) -> void:
	if _dialog.file_mode == EditorFileDialog.FILE_MODE_SAVE_FILE:
		export_to(path)
	else:
		import_from(path)
