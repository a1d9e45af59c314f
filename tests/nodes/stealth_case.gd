extends "level_case.gd"
## Base of the tests of stealth. Guards are of team 1, and look along -Z.


func with(node: Node, properties: Dictionary, parent: Node = self) -> Node:
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node, true)
	return node


func watcher(at := Vector3.ZERO, parent: Node = self) -> FlankPerception:
	var actor := actor_with([FlankPerception.new()], at, parent)
	actor.team = 1
	return actor.get_node("Perception")


func guard(at := Vector3.ZERO, properties := {holds_post = true}) -> FlankGuard:
	var actor := actor_with([FlankMotor.new(), FlankPerception.new(), FlankWeapon.new()], at)
	actor.team = 1
	return with(FlankGuard.new(), properties.merged({name = "Guard"}), actor)


func spy(at: Vector3) -> FlankInfiltrator:
	var parts := [FlankMotor.new(), FlankWeapon.new(), FlankInfiltrator.new()]
	return actor_with(parts, at).get_node("Infiltrator")


func lamp(at: Vector3) -> FlankLight:
	return with(FlankLight.new(), {}, with(OmniLight3D.new(), {position = at, omni_range = 8.0}))


func route(places: Array) -> FlankRoute:
	var made := with(FlankRoute.new(), {name = "Round"})
	for place in places:
		with(FlankWaypoint.new(), {name = "Stop", position = place}, made)
	return made


## A character that Flank does not move.
func plain_body(at: Vector3) -> CharacterBody3D:
	var body := solid(CharacterBody3D.new(), CapsuleShape3D.new(), at)
	body.get_child(0).position.y = 1.0
	return body


func run(seconds: float) -> void:
	world.step(roundi(seconds * 60.0))
