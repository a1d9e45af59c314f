extends Control
## Lists the rulesets of a FlankMatch, with the skill of the bots and the number of players.

## The ruleset is a copy that has the chosen skill.
signal chosen(ruleset: FlankRuleset, local_players: int)
signal closed

const Needs := preload("../prefabs/match/needs.gd")

@export var game: FlankMatch

@onready var _skill: OptionButton = %Skill
@onready var _people: OptionButton = %People


func _ready() -> void:
	if not Needs.check(self, [&"game"]):
		return
	for ruleset: FlankRuleset in game.rulesets.filter(is_instance_valid):
		var button := Button.new()
		button.name = ruleset.ruleset_name.to_pascal_case()
		button.text = ruleset.ruleset_name.capitalize()
		button.size_flags_horizontal = SIZE_EXPAND_FILL
		button.focus_entered.connect(_describe.bind(ruleset))
		button.mouse_entered.connect(_describe.bind(ruleset))
		button.pressed.connect(_choose.bind(ruleset))
		%List.add_child(button)


func _describe(ruleset: FlankRuleset) -> void:
	var seats := tr("%d players") % ruleset.team_size
	if ruleset.team_count == 2:
		seats = tr("%d against %d") % [ruleset.team_size, ruleset.team_size]
	(%About as Label).text = "%s. %s" % [seats, tr(ruleset.description)]


func _choose(ruleset: FlankRuleset) -> void:
	var copy: FlankRuleset = ruleset.duplicate()
	copy.bot_skill = _skill.selected
	chosen.emit(copy, _people.selected + 1)


func _on_back_pressed() -> void:
	closed.emit()
