extends "gear_case.gd"

const PATH := "user://test_weapon_table.csv"


func _exit_tree():
	DirAccess.remove_absolute(PATH)


func test_the_addons_weapons_are_the_presets_of_the_rules():
	var table: FlankWeaponTable = preset("weapons/table")
	var built_in := FlankWeaponTable.new()
	equal(built_in.import_csv("res://rust/flank-combat/src/table/presets.csv"), OK)
	equal(_text(table).split("\n"), _text(built_in).split("\n"))
	equal([table.lint(), table.weapons.map(func(weapon): return weapon.category)], [[], range(10)])


func test_an_import_changes_a_weapon_in_the_game_and_a_bad_one_changes_nothing():
	var table: FlankWeaponTable = preset("weapons/table").duplicate_deep(
		Resource.DEEP_DUPLICATE_ALL
	)
	var shooter := soldier()
	shooter.weapon.definition = table.weapons[0]
	var victim := target(Vector3(0, 0, -5))
	_write("Balance pass\n\nID;Damage;Remarks\nrifle;12,5;weaker\n")
	equal([table.import_csv(PATH), table.ignored_columns], [OK, ["Remarks"]])
	expect_error('columns of your own, such as "Remarks"')
	equal(table.export_csv(PATH), ERR_ALREADY_EXISTS)
	DirAccess.remove_absolute(PATH)
	var before := _text(table)
	_write("id,damage\nrifle,50\npistol,lots\n")
	equal(table.import_csv(PATH), ERR_PARSE_ERROR)
	check("row 3" in table.last_error and "damage" in table.last_error, table.last_error)
	equal(_text(table), before)
	run(1.0)
	shoot(shooter, Vector3(0, 1.3, -5))
	equal(victim.health, 87.5)
	near(table.get_times_to_kill(5.0)[0], 7 * 60.0 / 650.0, 0.001)


func _text(table: FlankWeaponTable) -> String:
	equal(table.export_csv(PATH), OK)
	return FileAccess.get_file_as_string(PATH)


func _write(text: String) -> void:
	FileAccess.open(PATH, FileAccess.WRITE).store_string(text)
