extends HBoxContainer
## A button for each thing that the selected specialist can do.

const Commander := preload("commander.gd")
const Specialists := preload("specialists.gd")

@export var commander: Commander


func _process(_delta: float) -> void:
	var skills: FlankSpecialist = Specialists.part(commander.selection.leader(), "FlankSpecialist")
	while get_child_count() < commander.actions.size():
		_add_button(get_child_count())
	for i in get_child_count():
		var button: Button = get_child(i)
		button.visible = i < commander.actions.size()
		if button.visible:
			var action := commander.actions[i]
			var key := (
				OS.get_keycode_string(Commander.ACTION_KEYS[i])
				if i < Commander.ACTION_KEYS.size()
				else ""
			)
			button.text = "%s\n%s  %s" % [action.title, key, _stock(skills, action)]
			button.set_pressed_no_signal(action == commander.armed)


func _stock(skills: FlankSpecialist, action: Specialists.Action) -> String:
	if skills == null or not action.is_verb:
		return ""
	if skills.get_cooldown(action.verb) > 0.0:
		return "%d s" % ceili(skills.get_cooldown(action.verb))
	return "x%d" % skills.get_charges(action.verb) if skills.get_charges(action.verb) >= 0 else ""


func _add_button(index: int) -> void:
	var button := Button.new()
	button.toggle_mode = true
	button.focus_mode = FOCUS_NONE
	button.size_flags_vertical = SIZE_SHRINK_END
	button.add_theme_font_size_override(&"font_size", 14)
	button.pressed.connect(commander.arm.bind(index))
	add_child(button)
