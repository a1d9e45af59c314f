extends VBoxContainer
## Lists a squad's waypoints, and edits the chosen one.

## The player chose what a click on the map adds.
signal tool_chosen(kind: int)

const Draft := preload("draft.gd")

const CODES: Array[StringName] = [&"alpha", &"bravo", &"charlie", &"delta"]

var draft: Draft

@onready var _list: ItemList = %List
@onready var _waits: MenuButton = %Waits
@onready var _codes: OptionButton = %Code
@onready var _seconds: SpinBox = %Seconds
@onready var _flashes: CheckBox = %Flashes


func _ready() -> void:
	for kind in range(FlankPlanStep.KIND_WAIT_SECONDS, Draft.TITLES.size()):
		_waits.get_popup().add_item(Draft.TITLES[kind], kind)
	_waits.get_popup().id_pressed.connect(func(kind: int) -> void: draft.add(kind))
	for code in CODES:
		_codes.add_item(code.capitalize())


func refresh() -> void:
	_list.clear()
	var steps := draft.steps()
	for i in steps.size():
		_list.add_item("%d  %s" % [i + 1, Draft.caption(steps[i])])
		var strength := 0.4 if i < draft.passed[draft.squad] else 1.0
		_list.set_item_custom_fg_color(i, Color(Draft.COLORS[draft.squad], strength))
	if draft.index >= 0 and draft.index < steps.size():
		_list.select(draft.index)
		_list.ensure_current_is_visible()
	for squad in Draft.SQUADS.size():
		(%Squads.get_child(squad) as Button).set_pressed_no_signal(squad == draft.squad)
	var step := draft.chosen()
	var kind := step.kind if step != null else -1
	_codes.visible = kind == FlankPlanStep.KIND_GO_CODE
	_seconds.visible = kind == FlankPlanStep.KIND_WAIT_SECONDS
	_flashes.visible = kind == FlankPlanStep.KIND_BREACH
	for button: Button in [%Up, %Down, %Remove]:
		button.disabled = step == null
	if step != null:
		_codes.select(CODES.find(step.code))
		_seconds.set_value_no_signal(step.seconds)
		_flashes.set_pressed_no_signal(step.flashes)


func _on_squad_pressed(squad: int) -> void:
	draft.choose(squad, Draft.MOST_STEPS)


func _on_item_selected(index: int) -> void:
	draft.choose(draft.squad, index)


func _on_tool_pressed(kind: int) -> void:
	tool_chosen.emit(kind)


func _on_shift_pressed(by: int) -> void:
	draft.shift(by)


func _on_remove_pressed() -> void:
	draft.remove()


func _on_code_selected(index: int) -> void:
	draft.tune(CODES[index], &"code")


func _on_value_changed(value: Variant, property: StringName) -> void:
	draft.tune(value, property)
