extends "res://tests/runner/case.gd"
## Base of the node tests: a floor at height 0, and a world that steps only when told.

var world: FlankWorld
var ground: StaticBody3D


func _enter_tree():
	world = FlankWorld.new()
	world.auto_step = false
	add_child(world)
	ground = block(Vector3(0, -0.5, 0), Vector3(200, 1, 200))


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## Gives `body` one shape, and adds it to the level.
func solid(body: Node3D, shape: Shape3D, at: Vector3, parent: Node = self) -> Node3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	parent.add_child(body)
	return body


func block(at: Vector3, size: Vector3, parent: Node = self) -> StaticBody3D:
	return solid(StaticBody3D.new(), box(size), at, parent)


func actor_with(components: Array, at := Vector3.ZERO, parent: Node = self) -> FlankActor:
	var actor := FlankActor.new()
	for component in components:
		component.name = component.get_class().trim_prefix("Flank")
		actor.add_child(component, true)
	actor.position = at
	parent.add_child(actor)
	return actor


## An actor with the children Motor, AimComponent, Cover and Weapon.
func soldier(at := Vector3.ZERO) -> FlankActor:
	var parts := [FlankMotor.new(), FlankAimComponent.new(), FlankCover.new(), FlankWeapon.new()]
	return actor_with(parts, at)


func target(at: Vector3, parent: Node = self) -> FlankActor:
	var actor := actor_with([], at, parent)
	actor.team = 1
	return actor


## Fires one exact shot at a point, and waits for the view to settle.
func shoot(shooter: FlankActor, point: Vector3) -> FlankShot:
	var shots := record(shooter.weapon.fired)
	shooter.aim_at(point)
	shooter.weapon.pull_trigger()
	shooter.weapon.release_trigger()
	world.step(45)
	return shots[0] if shots else null


## Whether the level blocks a line through `point` along -Z.
func blocks(point: Vector3) -> bool:
	return not world.is_line_clear(point + Vector3.BACK * 4, point + Vector3.FORWARD * 4)


func effect(kind: int, attribute: StringName, operation: int, value: float) -> FlankEffect:
	var modifier := FlankModifier.new()
	modifier.attribute = attribute
	modifier.operation = operation
	modifier.value = value
	var made := FlankEffect.new()
	made.kind = kind
	made.modifiers = [modifier]
	return made
