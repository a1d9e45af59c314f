extends "gear_case.gd"


func test_gadgets_act_on_the_level_and_run_out():
	var light := lamp(Vector3(0, 3, 0))
	var gear := operator(["emp", "sticky_camera"])
	var actor: FlankActor = gear.get_parent()
	block(Vector3(0, 2, -10.5), Vector3(10, 4, 1))
	var refusals := record(actor.refused)
	for i in 3:
		gear.use_gadget(&"emp")
		run(1.5)
	equal([light.is_on, gear.get_charges(&"emp"), refusals], [false, 0, [["gadget", "no-charges"]]])
	run(10.0)
	check(light.is_on)
	gear.use_gadget(&"sticky_camera")
	run(1.0)
	check(gear.has_remote_view)
	near(actor.view_transform.origin.z, -10.0, 0.5)


func test_a_charge_opens_a_wall_for_the_rules_the_mesh_and_godots_physics_and_a_load_mends_it():
	var panel := wall(-1.2)
	var gear := operator(["soft_breach"])
	var mark := with(Node3D.new(), {position = Vector3(0, 1.5, 0)}, panel)
	mark.add_to_group(&"flank_marks")
	var mesh: MeshInstance3D = panel.get_child(0, true)
	var whole := mesh.mesh.get_faces().size()
	var breaches := record(panel.breached)
	var saved := world.save_state()
	var middle := Vector3(0, 1.4, -1.2)
	await frames(1)
	equal([blocks(middle), _ray(middle)], [true, panel])
	gear.use_gadget()
	run(1.2)
	equal(world.get_gadgets().map(func(item): return item.gadget), gear.gadgets)
	run(3.0)
	check(panel.get_children(true).any(func(child): return child is CPUParticles3D), "debris")
	await frames(2)
	equal([blocks(middle), _ray(middle), is_instance_valid(mark)], [false, null, false])
	equal([breaches[0].amount, mesh.mesh.get_faces().size() > whole], [panel.lost_cells, true])
	world.load_state(saved)
	await frames(1)
	equal([blocks(middle), _ray(middle), mesh.mesh.get_faces().size()], [true, panel, whole])


func test_only_defenders_reinforce_and_only_during_setup():
	var panel := wall(-1.2, {reinforced_material = StandardMaterial3D.new()})
	var gear := operator(["reinforcement"])
	var reasons := []
	for team in [1, 0]:
		world.defending_team = team
		run(0.1)
		reasons.append(gear.check(FlankGear.ACT_GADGET))
	equal(reasons, ["defenders-only", "setup-only"])
	world.begin_setup(30.0)
	gear.use_gadget()
	run(1.5)
	near(gear.work_progress, 0.5, 0.05)
	run(2.0)
	check(
		(
			panel.is_reinforced
			and panel.get_child(0, true).material_override == panel.reinforced_material
		)
	)
	world.reset_gear()
	check(not panel.is_reinforced)


func test_a_gadget_that_is_made_in_the_inspector_works():
	var slow := FlankGadgetEffect.new()
	slow.kind = FlankGadgetEffect.KIND_APPLY
	slow.effect = effect(FlankEffect.KIND_INSTANT, &"health", FlankModifier.OPERATION_ADD, -7.0)
	var show := FlankGadgetEffect.new()
	show.kind = FlankGadgetEffect.KIND_REVEAL
	var mine := FlankGadget.new()
	mine.delivery = FlankGadget.DELIVERY_FLOOR
	mine.activation = FlankGadget.ACTIVATION_PROXIMITY
	mine.effects = [slow, show]
	var enemy := target(Vector3(0, 0, -20))
	var gear := operator([mine])
	var bangs := record(world.gadget_went_off)
	gear.use_gadget()
	run(3.0)
	equal([bangs, world.get_revealed(0)], [[], []])
	enemy.teleport(Vector3(0, 0, -3))
	run(0.5)
	equal([bangs[0].gadget, enemy.health, world.get_revealed(0)], [mine, 93.0, [enemy]])


func test_weapon_nodes_follow_pickups_drops_and_loads():
	var gear := operator([])
	var actor: FlankActor = gear.get_parent()
	var sniper := preset("weapons/sniper")
	var magazine := preset("attachments/extended_magazine")
	var ahead := Vector3(0, 1, -1)
	var rack := with(
		FlankPickup.new(), {kind = FlankPickup.KIND_WEAPON, weapon = sniper, position = ahead}
	)
	gear.max_weapons = 1
	run(0.1)
	var saved := world.save_state()
	var takers := record(rack.taken)
	gear.pick_up()
	run(1.5)
	equal([actor.get_weapons().size(), actor.weapon.definition, rack.visible], [1, sniper, false])
	equal([takers[0].actor, world.get_dropped_weapons().size()], [actor, 1])
	with(
		FlankPickup.new(),
		{kind = FlankPickup.KIND_ATTACHMENT, attachment = magazine, position = ahead}
	)
	gear.pick_up()
	run(1.0)
	equal([actor.weapon.attachments, actor.weapon.magazine_size], [[magazine], 8])
	var shots := record(actor.weapon.fired)
	actor.weapon.pull_trigger()
	run(0.1)
	equal([shots.size(), actor.weapon.ammo], [1, 4])
	var later := world.save_state()
	equal(world.load_state(saved), OK)
	run(0.1)
	equal([actor.get_weapons().size(), actor.weapon.ammo, rack.visible], [1, 30, true])
	equal(world.load_state(later), OK)
	run(0.1)
	equal([actor.weapon.definition, actor.weapon.attachments], [sniper, [magazine]])
	gear.drop_weapon()
	run(0.1)
	equal([actor.weapon, world.get_dropped_weapons()[1].weapon], [null, sniper])
	await frames(1)


func test_a_rocket_is_seen_in_flight_and_explodes():
	var actor: FlankActor = operator([]).get_parent()
	actor.weapon.definition = preset("weapons/launcher")
	var panel := wall(-20.0)
	var blasts := record(world.exploded)
	run(1.5)
	actor.weapon.pull_trigger()
	run(0.3)
	var rocket := world.get_projectiles()[0]
	equal(rocket.weapon, actor.weapon.definition)
	near(rocket.transform.origin.z, -10.0, 1.5)
	run(0.5)
	check(blasts.size() == 1 and panel.lost_cells > 0 and world.get_projectiles().is_empty())


func test_one_who_is_downed_is_revived_by_an_ally():
	var revival := FlankRevival.new()
	var victim := actor_with([FlankMotor.new(), revival], Vector3(0, 0, -1))
	var gear := operator([])
	var events := [record(revival.downed), record(revival.revived), record(victim.died)]
	victim.apply_damage(100.0)
	var states := [revival.state]
	gear.revive()
	for seconds in [0.5, revival.revive_seconds]:
		run(seconds)
		states.append(revival.state)
	equal(
		states,
		[FlankRevival.STATE_DOWNED, FlankRevival.STATE_BEING_REVIVED, FlankRevival.STATE_ALIVE]
	)
	equal([victim.health, events.map(func(list): return list.size())], [25.0, [1, 1, 0]])
	equal(events[1][0].other, gear.get_parent())


func test_bad_arguments_are_named_and_change_nothing():
	var gear := operator(["frag"])
	var panel := wall(-5.0)
	var mission := with(FlankMission.new(), {})
	run(0.1)
	var before := world.save_state()
	var calls := {
		"act is 99": gear.check.bind(99),
		"charges is -1": gear.set_charges.bind(&"frag", -1),
		"radius is NaN": panel.cut.bind(Vector3.ZERO, NAN),
		"needs a FlankGadget": world.place_gadget.bind(null, Transform3D.IDENTITY, 0),
		"seconds is -1": world.begin_setup.bind(-1.0),
		"squad is 2": mission.get_waypoint.bind(2),
		"it has no members": mission.start,
		"under way": mission.give_code.bind(&"alpha"),
		"needs a member": mission.lead.bind(null),
		"the tiles along a side": mission.get_floor_plan.bind(Rect2(0, 0, 1e6, 1), 0.0),
	}
	for message in calls:
		expect_error(message)
		calls[message].call()
		check(world.save_state() == before, message)


func _ray(through: Vector3) -> Object:
	var query := PhysicsRayQueryParameters3D.create(
		through + Vector3.FORWARD, through + Vector3.BACK * 0.3
	)
	return get_world_3d().direct_space_state.intersect_ray(query).get("collider")


func test_loot_that_is_freed_when_it_is_taken_can_be_made_again():
	var actor: FlankActor = operator([]).get_parent()
	actor.health = 10.0
	for i in 2:
		var loot := with(FlankPickup.new(), {name = "Loot", amount = 20.0, respawn_seconds = 0.0})
		run(0.2)
		loot.free()
		run(0.1)
	equal(actor.health, 50.0)
