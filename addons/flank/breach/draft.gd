extends RefCounted
## A FlankPlan that is being edited, and the waypoint in hand.

signal changed

const MOST_STEPS := 64
const TITLES: Array[String] = [
	"Move", "Stack up", "Breach", "Wait", "Wait for a sound", "Wait for a hostage", "Go-code"
]
const SQUADS: Array[String] = ["Red", "Gold"]
const COLORS: Array[Color] = [Color("ff6b57"), Color("ffc933")]

var plan: FlankPlan
var squad := FlankMission.SQUAD_RED
## The index of the chosen waypoint, or -1.
var index := -1
## For each squad, how many of its waypoints are behind it, and can no longer be changed.
var passed: Array[int] = [0, 0]


static func has_place(step: FlankPlanStep) -> bool:
	return step != null and step.kind <= FlankPlanStep.KIND_BREACH


static func caption(step: FlankPlanStep) -> String:
	if step == null:
		return "Empty"
	match step.kind:
		FlankPlanStep.KIND_BREACH:
			return "Breach and flash" if step.flashes else "Breach"
		FlankPlanStep.KIND_WAIT_SECONDS:
			return "Wait %s s" % step.seconds
		FlankPlanStep.KIND_GO_CODE:
			return "Wait for %s" % step.code.to_upper()
	return TITLES[step.kind]


func steps(of_squad := squad) -> Array[FlankPlanStep]:
	return plan.red if of_squad == FlankMission.SQUAD_RED else plan.gold


## The waypoint in hand, or null if there is none that can be changed.
func chosen() -> FlankPlanStep:
	return steps()[index] if index >= passed[squad] and index < steps().size() else null


func choose(of_squad: int, at: int) -> void:
	squad = of_squad
	index = mini(at, steps().size() - 1)
	changed.emit()


## Adds a waypoint after the chosen one, or else at the end.
func add(kind: int, place := Vector3.ZERO) -> void:
	var list := steps().duplicate()
	if list.size() < MOST_STEPS:
		var step := FlankPlanStep.new()
		step.kind = kind
		step.position = place
		var at := maxi(index + 1, passed[squad]) if index >= 0 else list.size()
		list.insert(at, step)
		_store(list, at)


func remove() -> void:
	if chosen() != null:
		var list := steps().duplicate()
		list.remove_at(index)
		_store(list, maxi(index - 1, 0))


## Moves the chosen waypoint up (-1) or down (1) the list.
func shift(by: int) -> void:
	if chosen() != null and index + by >= passed[squad] and index + by < steps().size():
		var list := steps().duplicate()
		list.insert(index + by, list.pop_at(index))
		_store(list, index + by)


func tune(value: Variant, property: StringName) -> void:
	if chosen() != null:
		chosen().set(property, value)
		changed.emit()


func _store(list: Array[FlankPlanStep], at: int) -> void:
	plan.set(SQUADS[squad].to_lower(), list)
	choose(squad, at)
