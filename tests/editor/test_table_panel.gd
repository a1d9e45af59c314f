@tool
extends "editor_case.gd"

const PATH := "user://test_table_panel.csv"


func test_an_import_redraws_the_chart_and_can_be_undone_and_a_bad_one_names_its_cell():
	var table := FlankWeaponTable.new()
	table.weapons = [FlankWeaponDefinition.new()]
	table.weapons[0].weapon_id = &"rifle"
	table.weapons[0].primary = FlankFireMode.new()
	EditorInterface.edit_resource(table)
	await settle()
	var panel := controls(EditorInterface.get_inspector(), "table_panel.gd")[0]
	var chart := controls(panel, "kill_chart.gd")[0]
	var before: float = chart.times[0][0]
	panel.export_to(PATH)
	check("rifle" in FileAccess.get_file_as_string(PATH))
	FileAccess.open(PATH, FileAccess.WRITE).store_string("id;damage\nrifle;x\n")
	panel.import_from(PATH)
	check("Not imported" in panel._message.text and "row 2" in panel._message.text)
	FileAccess.open(PATH, FileAccess.WRITE).store_string("id;damage\nrifle;50,5\nnew;10\n")
	panel.import_from(PATH)
	equal([table.weapons[0].primary.damage, chart.times.size()], [50.5, 2])
	check(chart.times[0][0] < before)
	history_of(table).undo()
	equal([table.weapons[0].primary.damage, table.weapons.size()], [35.0, 1])
	DirAccess.remove_absolute(PATH)
	EditorInterface.inspect_object(null)
	await settle()
