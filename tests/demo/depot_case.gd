extends "res://tests/runner/case.gd"
## Base of the tests of the depot.

const DEPOT := preload("res://scenes/depot/depot.tscn")
## Where four specialists stand in the yard, out of every cone.
const POSTS := {
	Scout = Vector3(-10.5, 0, 0),
	Marksman = Vector3(10.5, 0, 4),
	Wrangler = Vector3(-7.5, 0, 7.5),
	Charmer = Vector3(7, 0, 7),
}

var level: Node3D
var world: FlankWorld
var party: FlankParty
var showdown: FlankShowdown
var alarms: Array
var folder := DirAccess.create_temp("flank_depot")


func open() -> void:
	level = DEPOT.instantiate()
	world = level.get_node("World")
	party = level.get_node("Party")
	showdown = level.get_node("Showdown")
	world.auto_step = false
	level.get_node("Saves").folder = folder.get_current_dir()
	add_child(level)
	alarms = record(world.alarm_raised)
	await wait(0.2)


## Skips the way in.
func open_in_the_yard() -> void:
	await open()
	level.get_node("Sentries").free()
	for called in POSTS:
		who(called).teleport(POSTS[called])
	await wait(0.5)


func who(called: String) -> FlankActor:
	return level.find_child(called, true, false)


func wait(seconds: float) -> void:
	world.step(roundi(seconds * 60.0))
	await frames(1)


## `aim` is a name or a place.
func order(called: String, kind: int, aim: Variant, verb := &"") -> FlankOrder:
	var made := FlankOrder.new()
	made.actor = who(called)
	made.kind = kind
	made.verb = verb
	if aim is Vector3:
		made.position = aim
	else:
		made.target = who(aim)
	return made


func plan() -> Array:
	return [
		order("Scout", FlankOrder.KIND_ATTACK, "Captain"),
		order("Marksman", FlankOrder.KIND_ATTACK, "Sergeant"),
		order("Wrangler", FlankOrder.KIND_DISTRACTION, "Paymaster", &"lasso"),
		order("Charmer", FlankOrder.KIND_TAKEDOWN, "Corporal"),
	]


## Gives orders together, and waits for all to end.
func run(orders: Array) -> void:
	equal(orders.map(party.queue).filter(func(reason): return reason), [])
	for i in 600:
		if party.get_orders().is_empty():
			break
		world.step(6)
	await frames(1)
