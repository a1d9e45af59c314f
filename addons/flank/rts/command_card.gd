extends GridContainer
## A button for each thing that the selection can do or make, with its key and its cost.

const Actions := preload("../prefabs/player/actions.gd")
const Commander := preload("commander.gd")
const Parts := preload("parts.gd")

@export var commander: Commander

var _actions: Array[StringName] = []


func _process(_delta: float) -> void:
	var actions := _offered()
	if actions != _actions:
		_actions = actions
		_rebuild()
	for i in _actions.size():
		if _actions[i] not in Commander.COMMANDS:
			_describe(get_child(i), commander.lockstep.get_product(_actions[i]))


## Buildings offer their products only while no units are selected with them.
func _offered() -> Array[StringName]:
	var units: Array[StringName] = []
	var buildings: Array[StringName] = []
	for same in commander.commanded():
		var unit := commander.lockstep.get_unit(same[0])
		var list := units if unit.footprint == 0 else buildings
		if unit.footprint == 0 and units.is_empty():
			units.append_array(Commander.COMMANDS)
		for product in unit.products:
			var is_offered := unit.built == 1.0 or same.size() > 1
			if is_offered and product not in list and not _is_known(product):
				list.append(product)
	return buildings if units.is_empty() else units


func _is_known(product: StringName) -> bool:
	return commander.lockstep.get_product(product).refusal == &"known"


func _rebuild() -> void:
	Parts.clear(self)
	var products := 0
	for action in _actions:
		var button := Parts.tile(self, action.capitalize())
		var key := "flank_" + action
		if action not in Commander.COMMANDS:
			var product := commander.lockstep.get_product(action)
			products += 1
			key = "flank_product_%d" % products
			button.icon = product.icon
			button.text = product.title
		button.name = action
		button.pressed.connect(commander.choose.bind(action))
		if InputMap.has_action(key):
			var press := InputEventAction.new()
			press.action = key
			button.shortcut = Shortcut.new()
			button.shortcut.events = [press]
			button.shortcut_in_tooltip = false
			Parts.label(button, Actions.key_of(key), 11).position = Vector2(3, 1)


func _describe(button: Button, product: FlankProduct) -> void:
	var costs := PackedStringArray()
	for i in product.cost.size():
		if product.cost[i] > 0:
			costs.append("%d %s" % [product.cost[i], commander.lockstep.resource_names[i]])
	var lines := ["%s: %s" % [product.title, ", ".join(costs) if costs else "free"]]
	if product.description:
		lines.append(product.description)
	if product.refusal == &"locked":
		var needs := Array(product.requires).map(Parts.title.bind(commander.lockstep))
		if product.age > 0:
			needs.append("age %d" % (product.age + 1))
		lines.append("Needs " + ", ".join(needs))
	button.tooltip_text = "\n".join(lines)
	button.modulate = Color(0.6, 0.6, 0.6, 0.8) if product.refusal else Color.WHITE
