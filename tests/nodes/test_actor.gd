extends "level_case.gd"


func test_damage_passes_armor_and_kills_once():
	var actor := target(Vector3.ZERO)
	var source := soldier(Vector3(5, 0, 0))
	var hurts := record(actor.damaged)
	var deaths := record(actor.died)
	actor.armor = 20
	var damage := FlankDamage.new()
	damage.amount = 35
	damage.armor_piercing = 5
	damage.source = source
	damage.zone = FlankHitbox.ZONE_HEAD
	damage.type = &"fire"
	actor.apply_hit(damage)
	equal([actor.health, hurts[0].amount, hurts[0].lethal], [80.0, 20.0, false])
	equal([hurts[0].source, hurts[0].zone, hurts[0].type], [source, FlankHitbox.ZONE_HEAD, &"fire"])
	actor.apply_damage(500)
	actor.apply_damage(500)
	equal([deaths.size(), hurts.size(), hurts[1].lethal, actor.is_alive()], [1, 2, true, false])
	actor.respawn(Vector3(1, 0, 2))
	equal([actor.health, actor.position], [100.0, Vector3(1, 0, 2)])


func test_state_can_be_set_before_the_tree_and_survives_reparenting():
	var actor := FlankActor.new()
	var weapon := FlankWeapon.new()
	actor.add_child(weapon)
	actor.health = 250
	actor.armor = 5
	actor.look_angles = Vector2(30, 10)
	weapon.ammo = 7
	add_child(actor)
	actor.apply_damage(55)
	var holder := Node3D.new()
	holder.position.x = 4
	add_child(holder)
	actor.reparent(holder)
	world.step()
	equal([actor.health, actor.max_health, weapon.ammo], [200.0, 250.0, 7])
	near(actor.look_angles, Vector2(30, 10), 0.001)
	near(actor.simulated_position, Vector3.ZERO, 0.001)


func test_a_motor_moves_and_turns_the_node_under_any_parent():
	var holder := Node3D.new()
	holder.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(3, 0, 1))
	add_child(holder)
	var actor := actor_with([FlankMotor.new()], Vector3.ZERO, holder)
	near(actor.look_angles.x, rad_to_deg(0.7), 0.01)
	world.step()
	actor.look_angles = Vector2(-90, 0)
	actor.move_input = Vector2(0, -1)
	world.step(60)
	near(actor.global_position, Vector3(7.4, 0, 1), 0.05)
	near(-actor.global_basis.z, Vector3.RIGHT, 0.001)
	near(actor.get_node("Motor").velocity, Vector3(4.6, 0, 0), 0.001)


func test_setting_the_position_teleports_and_setting_the_rotation_turns():
	var actor := soldier()
	world.step(5)
	actor.position = Vector3(9, 0, 9)
	actor.rotation_degrees.y = 45
	world.step(5)
	near(actor.position, Vector3(9, 0, 9), 0.001)
	near(actor.look_angles.x, 45.0, 0.001)


func test_an_actor_without_a_motor_follows_its_body():
	var body := solid(CharacterBody3D.new(), CapsuleShape3D.new(), Vector3(0, 1, -8))
	var actor := target(Vector3.DOWN, body)
	var shooter := soldier()
	body.position.x = 3
	body.rotation_degrees.y = 90
	equal(shoot(shooter, Vector3(3, 1.65, -8)).hits[0].zone, FlankHitbox.ZONE_HEAD)
	near(actor.look_angles.x, 90.0, 0.001)
	actor.stance = FlankMotor.STANCE_CROUCHED
	world.step(30)
	check(shoot(shooter, Vector3(3, 1.65, -8)).hits.is_empty())
	actor.teleport(Vector3(-5, 0, 0))
	near(body.position, Vector3(-5, 1, 0), 0.001)


func test_jumps_steps_and_landings_are_signalled_with_their_surface():
	ground.set_meta("flank_surface", "gravel")
	var actor := soldier()
	var motor: FlankMotor = actor.get_node("Motor")
	var feet := [record(motor.jumped), record(motor.landed), record(motor.footstep)]
	var noises := record(world.noise_made)
	world.step(2)
	motor.jump()
	world.step(19)
	near(actor.position.y, 1.0, 0.02)
	check(not motor.is_on_floor())
	actor.move_input = Vector2(0, -1)
	world.step(90)
	for steps in feet:
		equal([steps[0].surface, steps[0].actor], [&"gravel", actor])
	near(noises[-1].radius, 9 * 1.45, 0.001)


func test_a_surface_of_the_game_s_own_sets_the_loudness():
	var snow := FlankSurface.new()
	snow.surface_name = &"snow"
	snow.loudness = 0.5
	world.surfaces = [snow]
	ground.set_meta("flank_surface", "snow")
	var noises := record(world.noise_made)
	soldier().move_input = Vector2(0, -1)
	world.step(60)
	equal(noises[-1].radius, 4.5)


func test_standing_up_under_a_low_ceiling_is_refused():
	var actor := soldier()
	var motor: FlankMotor = actor.get_node("Motor")
	var refusals := record(actor.refused)
	motor.stance = FlankMotor.STANCE_CROUCHED
	equal(motor.stance, FlankMotor.STANCE_STANDING)
	world.step(30)
	near(actor.eye_transform.origin.y, 1.05, 0.001)
	block(Vector3(0, 1.5, 0), Vector3(4, 0.2, 4))
	motor.stance = FlankMotor.STANCE_STANDING
	world.step(5)
	equal([motor.stance, refusals], [FlankMotor.STANCE_CROUCHED, [[&"stand", &"no-room"]]])
	check(not motor.has_room_for(FlankMotor.STANCE_STANDING))


func test_components_can_be_added_retuned_and_freed_in_play():
	var actor := target(Vector3(0, 2, 0))
	actor.move_input = Vector2(0, -1)
	world.step(10)
	equal(actor.position, Vector3(0, 2, 0))
	var motor := FlankMotor.new()
	actor.add_child(motor)
	world.step(60)
	motor.run_speed = 2.0
	world.step(30)
	near(motor.velocity, Vector3(0, 0, -2), 0.001)
	motor.free()
	var rest := actor.position
	world.step(10)
	equal(actor.position, rest)


func test_godot_s_physics_meets_the_actor():
	var actor := soldier()
	var area := solid(Area3D.new(), box(Vector3(2, 2, 2)), Vector3(0, 1.1, -3))
	var entered := record(area.body_entered)
	var crate := solid(RigidBody3D.new(), box(Vector3.ONE * 0.5), Vector3(0, 0.25, -6))
	crate.collision_layer = 2
	world.movement_mask = 1
	actor.move_input = Vector2(0, -1)
	world.auto_step = true
	await frames(100)
	equal(entered, [actor])
	check(crate.position.distance_to(Vector3(0, 0.25, -6)) > 0.3, "the crate is pushed")
	actor.move_input = Vector2.ZERO
	await frames(20)
	var top := actor.simulated_position + Vector3.UP * 5
	var query := PhysicsRayQueryParameters3D.create(top, top + Vector3.DOWN * 9)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	equal(hit.collider, actor)
	near(hit.position.y, 1.8, 0.01)


func test_an_impulse_throws_the_actor():
	var actor := soldier()
	world.step(2)
	actor.add_impulse(Vector3(5, 5, 0))
	world.step(15)
	near(actor.position, Vector3(1.25, 0.625, 0), 0.02)


func test_hitbox_children_replace_the_human_and_follow_their_nodes():
	var hitbox := FlankHitbox.new()
	hitbox.zone = FlankHitbox.ZONE_LIMB
	hitbox.position.y = 3
	actor_with([hitbox], Vector3(0, 0, -5))
	var shooter := soldier()
	check(shoot(shooter, Vector3(0, 1.65, -5)).hits.is_empty())
	equal(shoot(shooter, Vector3(0, 3, -5)).hits[0].zone, FlankHitbox.ZONE_LIMB)
	hitbox.position.x = 2
	check(shoot(shooter, Vector3(0, 3, -5)).hits.is_empty())
	equal(shoot(shooter, Vector3(2, 3, -5)).hits.size(), 1)


func test_only_its_own_peer_controls_an_actor():
	var actor := target(Vector3.ZERO)
	check(actor.is_locally_controlled())
	actor.controller_peer = 2
	check(not actor.is_locally_controlled())


func test_an_actor_says_when_its_control_comes_or_goes():
	var actor := target(Vector3.ZERO)
	await frames(2)
	var changes := record(actor.control_changed)
	var counts := []
	for peer in [1, 2, 3, 1]:
		actor.controller_peer = peer
		await frames(2)
		counts.append(changes.size())
	equal(counts, [0, 1, 1, 2])


func test_control_that_comes_back_within_a_frame_is_still_told():
	var actor := target(Vector3.ZERO)
	await frames(2)
	var changes := record(actor.control_changed)
	actor.controller_peer = 2
	actor.controller_peer = 1
	await frames(2)
	equal(changes.size(), 1)


func test_control_follows_the_multiplayer_of_the_actors_own_branch():
	var outside := target(Vector3.LEFT * 3)
	var inside := target(Vector3.ZERO)
	var branch := Node3D.new()
	add_child(branch)
	inside.reparent(branch)
	await frames(2)
	var changes := [record(outside.control_changed), record(inside.control_changed)]
	var peer := ENetMultiplayerPeer.new()
	equal(peer.create_mesh(7), OK)
	var network := SceneMultiplayer.new()
	get_tree().set_multiplayer(network, branch.get_path())
	network.multiplayer_peer = peer
	await frames(4)
	equal([outside.is_locally_controlled(), inside.is_locally_controlled()], [true, false])
	equal([changes[0].size(), changes[1].size()], [0, 1])
	get_tree().set_multiplayer(null, branch.get_path())


func test_an_actor_that_is_reparented_as_it_is_hit_still_dies():
	var actor := target(Vector3.ZERO)
	var deaths := record(actor.died)
	actor.damaged.connect(func(_damage): actor.reparent(ground))
	actor.apply_damage(500)
	equal([deaths.size(), actor.is_alive()], [1, false])


func test_a_respawner_brings_its_actor_back_at_a_spawn_point():
	var points := Node3D.new()
	points.add_child(Marker3D.new())
	points.position = Vector3(12, 0, 0)
	add_child(points)
	var respawner := FlankRespawner.new()
	respawner.seconds = 1.0
	respawner.spawn_points = points
	var actor := actor_with([FlankMotor.new(), respawner])
	var lives := record(actor.respawned)
	actor.apply_damage(500.0)
	world.step(55)
	check(not actor.is_alive())
	world.step(10)
	equal([lives.size(), actor.health], [1, 100.0])
	near(actor.global_position, points.position, 0.05)
