@tool
extends GraphEdit
## Draws a level's objectives and triggers, with a line from each cause to its effect.

## The box of a node was clicked.
signal chosen(node: Node)

const CELL := Vector2(270, 120)

## The box of each node, and of each flag's name.
var _boxes: Dictionary[Variant, GraphNode] = {}


func draw_level(level: Node) -> void:
	for objective: FlankObjective in level.find_children("*", "FlankObjective"):
		_draw_objective(objective)
	for trigger: FlankLevelTrigger in level.find_children("*", "FlankLevelTrigger"):
		_draw_trigger(trigger)
	_lay_out()


## The pairs of titles that a line joins.
func get_links() -> Array[PackedStringArray]:
	var links: Array[PackedStringArray] = []
	for link in connections:
		var ends: Array[GraphNode] = [_end(link.from_node), _end(link.to_node)]
		links.append(PackedStringArray([ends[0].title, ends[1].title]))
	return links


func _draw_objective(objective: FlankObjective) -> void:
	_describe(
		objective, _choice(objective, &"kind") + (", optional" if objective.is_optional else "")
	)
	for path in objective.targets:
		_join(objective.get_node_or_null(path), objective)
	var group := objective.get_parent() as FlankObjective
	if group == null:
		return
	var before: Node = group
	for part: Node in group.get_children().slice(0, objective.get_index()):
		if group.kind == FlankObjective.KIND_IN_ORDER and part is FlankObjective:
			before = before if (part as FlankObjective).is_optional else part
	_join(before, objective)


func _draw_trigger(trigger: FlankLevelTrigger) -> void:
	_describe(trigger, "When: " + _choice(trigger, &"condition"))
	_join(trigger.get_node_or_null(trigger.target), trigger)
	_join(trigger.flag, trigger)
	for action: FlankLevelAction in trigger.find_children("*", "FlankLevelAction", false):
		_describe(trigger, _choice(action, &"kind"))
		_join(trigger, action.get_node_or_null(action.target))
		_join(trigger, action.flag)


func _choice(node: Node, property: StringName) -> String:
	var properties := node.get_property_list()
	var found := properties.find_custom(func(it: Dictionary) -> bool: return it.name == property)
	var hint: String = properties[found].hint_string
	return hint.get_slice(",", node.get(property)).get_slice(":", 0).capitalize()


func _box(thing: Variant) -> GraphNode:
	if not _boxes.has(thing):
		var box := GraphNode.new()
		box.name = "Box%d" % _boxes.size()
		box.title = thing.name if thing is Node else "Flag %s" % thing
		box.add_child(Label.new())
		box.set_slot(0, true, 0, Color.WHITE, true, 0, Color.WHITE)
		if thing is Node:
			box.node_selected.connect(_choose.bind(weakref(thing)))
		add_child(box)
		_boxes[thing] = box
	return _boxes[thing]


func _choose(node: WeakRef) -> void:
	if node.get_ref() != null:
		chosen.emit(node.get_ref())


func _describe(node: Node, line: String) -> void:
	var label: Label = _box(node).get_child(0)
	label.text = (label.text + "\n" + line).strip_edges()


func _join(cause: Variant, effect: Variant) -> void:
	if cause and effect:
		connect_node(_box(cause).name, 0, _box(effect).name, 0)


func _end(box_name: StringName) -> GraphNode:
	return get_node(NodePath(box_name))


## Each box goes to the right of its causes. A loop ends where there are no columns left.
func _lay_out() -> void:
	var columns: Dictionary[StringName, int] = {}
	for turn in mini(_boxes.size(), 32):
		for link in connections:
			var after: int = columns.get(link.from_node, 0) + 1
			columns[link.to_node] = mini(maxi(columns.get(link.to_node, 0), after), 32)
	var bottoms: Dictionary[int, float] = {}
	for box: GraphNode in _boxes.values():
		var column: int = columns.get(box.name, 0)
		var lines := (box.get_child(0) as Label).text.count("\n")
		box.position_offset = Vector2(20.0 + column * CELL.x, bottoms.get(column, 60.0))
		bottoms[column] = box.position_offset.y + CELL.y + lines * 26.0
