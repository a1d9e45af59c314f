extends RefCounted
## What the interface needs to know about an actor.

const Parts := preload("../prefabs/player/parts.gd")

const STRANGER := Color(0.85, 0.85, 0.9)


## Something that a specialist can be told to do, apart from moving.
class Action:
	var title: String
	var kind: int
	var verb: StringName
	var needs_target: bool
	## How far it can be aimed, or INF when that is not known.
	var reach := INF
	var radius := 0.0
	var is_verb := false

	func _init(called: String, of_kind: int, its_verb: StringName, is_aimed: bool) -> void:
		title = called.capitalize()
		kind = of_kind
		verb = its_verb
		needs_target = is_aimed


## The actor's component of a class, or null.
static func part(actor: FlankActor, type: String) -> Node:
	return Parts.find(actor, type)


static func color(actor: FlankActor) -> Color:
	var skills: FlankSpecialist = part(actor, "FlankSpecialist")
	return skills.color if skills != null else STRANGER


static func title(actor: FlankActor) -> String:
	return actor.name.capitalize() if is_instance_valid(actor) else "Someone"


static func is_down(actor: FlankActor) -> bool:
	return not actor.is_alive() or actor.is_unconscious()


static func actions(actor: FlankActor) -> Array[Action]:
	var found: Array[Action] = [Action.new("knock_out", FlankOrder.KIND_TAKEDOWN, &"choke", true)]
	var skills: FlankSpecialist = part(actor, "FlankSpecialist")
	var kit: FlankInfiltrator = part(actor, "FlankInfiltrator")
	if kit != null and kit.takedowns.any(is_instance_valid):
		found.clear()
		for move: FlankTakedown in kit.takedowns.filter(is_instance_valid):
			var called := move.takedown_name
			found.append(Action.new(called, FlankOrder.KIND_TAKEDOWN, called, true))
	if actor.weapon != null:
		found.append(Action.new("shoot", FlankOrder.KIND_ATTACK, &"", false))
		found[-1].reach = skills.attack_range if skills != null else INF
	for verb: FlankVerb in skills.list_verbs() if skills != null else []:
		var kind := verb.order_kind if verb.ability != null else FlankOrder.KIND_DISTRACTION
		found.append(Action.new(verb.verb_name, kind, verb.verb_name, verb.needs_target))
		found[-1].reach = verb.max_range
		found[-1].radius = verb.radius
		found[-1].is_verb = true
	var gear: FlankGear = part(actor, "FlankGear")
	for gadget: FlankGadget in gear.gadgets.filter(is_instance_valid) if gear != null else []:
		found.append(
			Action.new(gadget.gadget_name, FlankOrder.KIND_ITEM, gadget.gadget_name, false)
		)
		found[-1].radius = gadget.radius
	return found


## A word or two for an order.
static func caption(order: FlankOrder) -> String:
	if order.verb:
		return order.verb.capitalize()
	return ["Move", "Shoot", "Item", "Distract", "Take down", "Act"][mini(order.kind, 5)]


static func goal(order: FlankOrder) -> Vector3:
	return order.target.global_position if order.target != null else order.position
