@tool
extends "editor_case.gd"

const FILE := "res://tests/demo/models/soaked.tres"


func _exit_tree():
	super()
	if FileAccess.file_exists(FILE):
		DirAccess.remove_absolute(FILE)
		EditorInterface.get_resource_filesystem().update_file(FILE)


func test_a_tag_is_picked_from_the_built_in_ones_and_those_of_the_project():
	var effect := FlankEffect.new()
	effect.granted_tags = ["weather.soaked"]
	ResourceSaver.save(effect, FILE)
	effect = null
	EditorInterface.get_resource_filesystem().update_file(FILE)
	await settle()
	await open_scene()
	var ability := FlankAbility.new()
	add(FlankActor.new(), {abilities = [ability]})
	var choices := await _choices(ability, "blocking_tags")
	for tag in ["state.sprinting", "state.stance", "state.holstered", "weather.soaked"]:
		check(tag in choices, tag)
	await _pick(ability, "blocking_tags", "weather.soaked")
	equal(ability.blocking_tags, ["weather.soaked"])
	history_of(ability).undo()
	equal(ability.blocking_tags, [])
	history_of(ability).redo()
	await _pick(ability, "blocking_tags", "state.dead")
	await _pick(ability, "blocking_tags", "weather.soaked")
	equal(ability.blocking_tags, ["state.dead"])


func test_attributes_and_slots_are_picked_from_those_of_the_actor():
	await open_scene()
	var ability := FlankAbility.new()
	var actor := _caster(ability)
	add(FlankWeapon.new(), {}, actor)
	var choices := await _choices(ability, "costs")
	for attribute in ["mana", "health", "stamina", "action_points"]:
		check(attribute in choices, attribute)
	check(choices.any(func(choice): return choice.begins_with("ammo.")))
	await _pick(ability, "costs", "mana")
	await _pick(ability, "slots", "charges")
	equal([ability.costs.keys(), ability.slots], [["mana"], {&"charges": 3}])
	var modifier := FlankModifier.new()
	await _pick(modifier, "attribute", "mana")
	equal(modifier.attribute, "mana")


func test_a_near_miss_is_named_on_the_resource_and_on_the_actor():
	await open_scene()
	var modifier := FlankModifier.new()
	modifier.attribute = &"helth"
	var effect := FlankEffect.new()
	effect.modifiers = [modifier]
	effect.granted_tags = ["state.Frozen"]
	var ability := FlankAbility.new()
	ability.effects = [effect]
	ability.required_tags = ["state.sprintign"]
	ability.costs = {&"manna": 1.0}
	ability.slots = {&"charge": 0}
	var actor := _caster(ability)
	var meant := {
		"helth": "health",
		"state.Frozen": "state.frozen",
		"state.sprintign": "state.sprinting",
		"manna": "mana",
		"charge": "charges",
	}
	for object in [ability, actor]:
		var lines := (await _warnings(object)).split("\n")
		for written in meant:
			var pattern := '*"%s" in *Did you mean "%s"?' % [written, meant[written]]
			check(Array(lines).any(func(line): return line.match(pattern)), pattern)
	equal((await _warnings(modifier)).count("Did you mean"), 1)
	var icon := _warning_in_scene_dock()
	check('Did you mean "state.sprinting"' in icon.replace("\n", " ").replace("  ", ""), icon)


func test_a_games_own_names_get_no_warning():
	await open_scene()
	var ability := FlankAbility.new()
	ability.granted_tags = ["status.fire", "combo.step1"]
	ability.required_tags = ["status.ice", "combo.step2", "given.by_a_script", "state.stance"]
	ability.blocking_tags = ["status.fire"]
	ability.slots = {&"charges": 3, &"target": ""}
	equal(await _warnings(_caster(ability)), "")


func _caster(ability: FlankAbility) -> FlankActor:
	var mana := FlankAttribute.new()
	mana.attribute_name = &"mana"
	ability.ability_name = &"cast"
	return add(
		FlankActor.new(), {attributes = [mana], abilities = [ability], slots = {charges = 3}}
	)


func _inspect(object: Object) -> void:
	EditorInterface.inspect_object(object)
	await settle()


func _warnings(object: Object) -> String:
	await _inspect(object)
	return controls(EditorInterface.get_inspector(), "names/warnings.gd")[0].text


## The tooltip of the warning icon of the scene's first child.
func _warning_in_scene_dock() -> String:
	var dock := EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)
	for tree: Tree in dock[0].find_children("*", "Tree", true, false):
		if tree.get_root() != null and tree.get_root().get_child_count() > 0:
			var item := tree.get_root().get_first_child()
			if item.get_button_count(0) > 0:
				return item.get_button_tooltip_text(0, 0)
	return ""


func _menu(object: Object, property: String) -> PopupMenu:
	await _inspect(object)
	for picker in controls(EditorInterface.get_inspector(), "names/picker.gd"):
		if picker.get_edited_property() == property:
			picker.button.about_to_popup.emit()
			return picker.button.get_popup()
	return null


func _choices(object: Object, property: String) -> Array:
	var menu := await _menu(object, property)
	return range(menu.item_count).map(menu.get_item_text)


func _pick(object: Object, property: String, choice: String) -> void:
	var index := (await _choices(object, property)).find(choice)
	(await _menu(object, property)).index_pressed.emit(index)
	await settle()
