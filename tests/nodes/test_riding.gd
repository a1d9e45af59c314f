extends "gear_case.gd"


func _lift() -> FlankMover:
	var lift: FlankMover = with(
		FlankMover.new(), {mode = FlankMover.MODE_MANUAL, travel = Vector3(0, 4, 0)}
	)
	block(Vector3(0, 0.1, 0), Vector3(8, 0.2, 8), lift)
	return lift


func test_a_breakable_and_a_pickup_under_a_mover_ride_it_and_a_save_brings_them_back():
	var lift := _lift()
	var panel: FlankBreakable = with(FlankBreakable.new(), {position = Vector3(0, 0.2, 0)}, lift)
	var kit: FlankPickup = with(FlankPickup.new(), {position = Vector3(2, 1.5, 2)}, lift)
	var rider: FlankActor = operator([], Vector3(2, 0.2, 2)).get_parent()
	panel.cut(Vector3(1, 1.5, 0), 0.5)
	var saved := world.save_state()
	var mesh: Mesh = (panel.get_child(0, true) as MeshInstance3D).mesh
	lift.open()
	run(3.5)
	equal([blocks(Vector3(-1, 5.5, 0)), blocks(Vector3(1, 5.5, 0))], [true, false])
	check((panel.get_child(0, true) as MeshInstance3D).mesh == mesh, "the mesh is kept")
	await frames(2)
	var query := PhysicsRayQueryParameters3D.create(Vector3(-1, 5.5, 1), Vector3(-1, 5.5, -1))
	equal(get_world_3d().direct_space_state.intersect_ray(query).get("collider"), panel)
	rider.health = 10.0
	run(0.2)
	equal([rider.health, kit.position], [60.0, Vector3(2, 1.5, 2)])
	world.load_state(saved)
	run(0.2)
	equal([blocks(Vector3(-1, 1.5, 0)), blocks(Vector3(1, 1.5, 0))], [true, false])


func test_a_pickup_that_lies_on_a_lift_rides_it_until_a_new_round_or_a_script_moves_it():
	var lift := _lift()
	var kit: FlankPickup = with(FlankPickup.new(), {position = Vector3(2, 0.5, 2)})
	lift.open()
	run(3.5)
	near(kit.position, Vector3(2, 4.5, 2), 0.001)
	world.reset_gear()
	run(0.2)
	near(kit.position, Vector3(2, 0.5, 2), 0.001)
	kit.position = Vector3(1, 4.4, 1)
	lift.close()
	run(3.5)
	near(kit.position, Vector3(1, 0.4, 1), 0.001)


func test_the_shipped_smoke_is_drawn_only_on_its_side_of_a_wall():
	block(Vector3(1.1, 5, 0), Vector3(0.2, 10, 60))
	var scene: PackedScene = load("res://addons/flank/prefabs/gear/effects.tscn")
	var effects := with(scene.instantiate(), {world = world})
	world.make_smoke(Vector3(1.8, 1, 0), 3.0, 10.0)
	await frames(3)
	var puffs: CPUParticles3D = effects.get_node("Smoke/Puffs")
	var points := Array(puffs.global_transform * puffs.emission_points)
	check(points.size() > 20 and points.all(func(point: Vector3) -> bool: return point.x > 1.2))
