extends "res://tests/demo/character_case.gd"
## The dog, the turret and the shield show the state of the actor above them.

const DOG := preload("res://addons/flank/prefabs/enemies/looks/dog.tscn")
const TURRET := preload("res://addons/flank/prefabs/enemies/looks/turret.tscn")
const SHIELD := preload("res://addons/flank/prefabs/enemies/looks/shield.tscn")

var actor: FlankActor


func test_the_dog_stands_on_the_floor_and_trots_only_while_it_moves() -> void:
	var dog := _wear(DOG)
	await frames(10)
	near(_bounds(dog).position.y, 0.0, 0.01)
	near(_bounds(dog).end.y, 0.7, 0.03)
	equal(await _leg_swing(dog), 0.0)
	actor.move_input = Vector2.UP
	await frames(20)
	check(await _leg_swing(dog) > 0.5)
	equal(dog.get_node("Body/FrontLeft").rotation, dog.get_node("Body/BackRight").rotation)


func test_the_dog_lunges_with_a_bark() -> void:
	var dog := _wear(DOG)
	var barks := record(dog.barked)
	await frames(10)
	var nose := _bounds(dog).position.z
	actor.add_tag(&"state.striking")
	await frames(10)
	check(_bounds(dog).position.z < nose - 0.2)
	actor.remove_tag(&"state.striking")
	await frames(40)
	near(_bounds(dog).position.z, nose, 0.01)
	equal(barks.size(), 1)


func test_the_dog_barks_for_as_long_as_it_sees_an_enemy() -> void:
	actor = soldier()
	actor.team = 1
	actor.add_child(FlankPerception.new())
	var dog := DOG.instantiate()
	actor.add_child(dog)
	var barks := record(dog.barked)
	await frames(100)
	equal(barks.size(), 0)
	soldier(Vector3(0, 0, -2)).add_child(FlankInfiltrator.new())
	await frames(300)
	check(barks.size() in [2, 3, 4], str(barks.size()))


func test_the_dog_falls_and_gets_up() -> void:
	var dog := _wear(DOG)
	actor.apply_damage(1000.0)
	await frames(40)
	near(_bounds(dog).end.y, 0.22, 0.05)
	actor.respawn(Vector3.ZERO)
	await frames(40)
	near(_bounds(dog).end.y, 0.7, 0.03)


func test_the_turret_turns_its_head_alone_and_flashes_and_droops() -> void:
	actor = FlankActor.new()
	var weapon := FlankWeapon.new()
	weapon.definition = exact_weapon()
	var turret := TURRET.instantiate()
	actor.add_child(weapon)
	actor.add_child(turret)
	add_child(actor)
	var head: Node3D = turret.get_node("Head")
	var flash: Node3D = turret.find_child("MuzzleFlash")
	actor.look_angles = Vector2(90, 30)
	await frames(10)
	near(head.global_position, Vector3(0, 1.58, 0), 0.001)
	near(-head.global_basis.z, Vector3(-sqrt(0.75), 0.5, 0), 0.01)
	near(turret.get_node("Tripod").global_basis.z.normalized(), Vector3.BACK, 0.001)
	check(not flash.visible)
	weapon.pull_trigger()
	await frames(2)
	check(flash.visible)
	actor.apply_damage(1000.0)
	await frames(40)
	check(turret.muzzle_position().y < 1.2)
	actor.respawn(Vector3.ZERO)
	await frames(40)
	check(turret.muzzle_position().y > 1.0)


func test_the_shield_is_ahead_with_its_tag_and_aside_without_and_drops() -> void:
	var shield := _wear(SHIELD)
	await frames(20)
	check(_bounds(shield).end.x < -0.25)
	actor.add_tag(&"state.shielded")
	await frames(20)
	var bounds := _bounds(shield)
	check(bounds.end.z < -0.35 and bounds.position.x < 0.0 and bounds.end.x > 0.15, str(bounds))
	actor.apply_damage(1000.0)
	await frames(40)
	near(_bounds(shield).end.y, 0.1, 0.05)


func test_a_look_with_no_actor_says_so() -> void:
	expect_warning("put it under a FlankActor")
	for scene in [DOG, TURRET, SHIELD]:
		var look: Node = scene.instantiate()
		add_child(look)
		await frames(2)
		check(not look.is_processing())


func _wear(scene: PackedScene) -> Node3D:
	actor = soldier()
	var look: Node3D = scene.instantiate()
	actor.add_child(look)
	return look


func _leg_swing(dog: Node3D) -> float:
	var most := 0.0
	for i in 30:
		await frames(1)
		most = maxf(most, absf(dog.get_node("Body/FrontLeft").rotation.x))
	return most


func _bounds(look: Node3D) -> AABB:
	var parts := look.find_children("*", "MeshInstance3D")
	var boxes := parts.map(func(part): return part.global_transform * part.get_aabb())
	return boxes.reduce(func(all, box): return all.merge(box))
