extends VBoxContainer
## The objectives that a player should know of, each with its count and its clock.

const Report := preload("report.gd")

const MOST := 10
const PERIOD := 0.2
## A client can hear of a change before it has the state, so it looks again this much later.
const SECOND_LOOK := 1.0
const COLORS: Dictionary[int, Color] = {
	FlankObjective.STATUS_DONE: Color(0.55, 0.9, 0.6, 0.8),
	FlankObjective.STATUS_FAILED: Color(1.0, 0.45, 0.4, 0.8),
}
const SIGNS: Dictionary[int, String] = {
	FlankObjective.STATUS_DONE: "+",
	FlankObjective.STATUS_FAILED: "×",
}

var operation: FlankOperation
## Those that it lists.
var shown: Array[FlankObjective] = []

var _is_stale := true
var _wait := 0.0
var _search_wait := 0.0
var _seconds := 0.0


## A group that has no title only joins its parts.
static func is_silent(objective: FlankObjective) -> bool:
	var groups := [FlankObjective.KIND_ALL, FlankObjective.KIND_ANY, FlankObjective.KIND_IN_ORDER]
	return objective.kind in groups and objective.title.is_empty()


static func title_of(objective: FlankObjective) -> String:
	return objective.tr(objective.title if objective.title else objective.name.capitalize())


func _process(delta: float) -> void:
	_wait -= delta
	_search_wait -= delta
	if operation == null or _wait > 0.0:
		return
	_wait = PERIOD
	# The clock jumps with a load, and for one who joins late.
	var has_jumped := operation.seconds < _seconds or operation.seconds > _seconds + 1.0
	if _is_stale or has_jumped or _search_wait <= 0.0 or not shown.all(is_instance_valid):
		_search_wait = SECOND_LOOK if _is_stale or has_jumped else INF
		_is_stale = false
		_search()
	_seconds = operation.seconds
	for index in maxi(shown.size(), get_child_count()):
		var label := _row(index)
		label.visible = index < shown.size()
		if label.visible:
			label.text = _text_of(shown[index])
			label.modulate = COLORS.get(shown[index].status, Color.WHITE)


## Has the list made again in the next frame.
func refresh() -> void:
	_wait = 0.0
	_is_stale = true


func _search() -> void:
	shown.assign(operation.get_objectives().filter(_is_listed))
	if shown.size() > MOST:
		var is_active := func(it: FlankObjective) -> bool: return not SIGNS.has(it.status)
		shown.assign(shown.filter(is_active).slice(0, MOST))


func _is_listed(objective: FlankObjective) -> bool:
	if is_silent(objective):
		return false
	var status := objective.status
	if objective.is_hidden:
		return status == FlankObjective.STATUS_DONE
	return status == FlankObjective.STATUS_ACTIVE or SIGNS.has(status)


func _row(index: int) -> Label:
	if index == get_child_count():
		var label := Label.new()
		label.theme_type_variation = &"Overlay"
		label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
		add_child(label)
	return get_child(index)


func _text_of(objective: FlankObjective) -> String:
	var words := PackedStringArray([SIGNS.get(objective.status, "•"), title_of(objective)])
	if objective.is_optional:
		words.append(tr("(optional)"))
	if objective.needed_count > 1:
		words.append("%d/%d" % [objective.done_count, objective.needed_count])
	var left := ceili(objective.seconds_left)
	if left >= 0:
		words.append(Report.clock(left))
	return "  ".join(words)
