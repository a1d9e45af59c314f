extends "stealth_case.gd"
## Base of the tests of tactics: a party and a Showdown.

var party: FlankParty
var showdown: FlankShowdown


func _ready():
	party = with(FlankParty.new(), {})
	showdown = with(FlankShowdown.new(), {})


func member(at: Vector3, verbs := []) -> FlankActor:
	var skills := FlankSpecialist.new()
	skills.verbs = verbs
	var actor := actor_with([FlankMotor.new(), FlankWeapon.new(), skills], at)
	party.add_member(actor)
	return actor


## `aim` is an actor or a place.
func order(actor: FlankActor, kind: int, aim: Variant, verb := &"") -> FlankOrder:
	var made := FlankOrder.new()
	made.actor = actor
	made.kind = kind
	made.verb = verb
	made.set("position" if aim is Vector3 else "target", aim)
	return made
