extends "level_case.gd"


class Prop:
	extends StaticBody3D
	var hits := []

	func _on_flank_hit(hit):
		hits.append(hit)


func test_the_default_rifle_empties_in_time_and_reloads():
	var weapon := soldier().weapon
	var fired := record(weapon.fired)
	var others := []
	for name in ["firing_stopped", "dry_fired", "reload_started", "reload_finished"]:
		weapon.connect(name, func(event): others.append([name, event.ammo]))
	equal([weapon.ammo, weapon.reserve], [30, 90])
	weapon.pull_trigger()
	world.step(160)
	equal([fired.size(), weapon.state], [29, FlankWeapon.STATE_FIRING])
	world.step(2)
	equal(fired.size(), 30)
	world.step(10)
	weapon.release_trigger()
	weapon.reload()
	world.step(61)
	near(weapon.reload_progress, 0.5, 0.01)
	world.step(60)
	equal([weapon.ammo, weapon.reserve], [30, 60])
	var expected := [["firing_stopped", 0], ["dry_fired", 0], ["reload_started", 0]]
	equal(others, expected + [["reload_finished", 30]])


func test_a_reload_moves_what_there_is():
	var actor := soldier()
	var refusals := record(actor.refused)
	actor.weapon.ammo = 25
	actor.weapon.reserve = 3
	for i in 2:
		actor.weapon.reload()
		world.step(130)
	equal([actor.weapon.ammo, actor.weapon.reserve], [28, 0])
	equal(refusals, [[&"reload", &"reload-empty"]])


func test_a_hit_names_its_collider_and_props_hear_of_it():
	var shooter := soldier()
	var plank := solid(Prop.new(), box(Vector3(2, 4, 0.05)), Vector3(0, 1, -3))
	plank.set_meta("flank_surface", "wood")
	var victim := target(Vector3(0, 0, -6))
	var confirmed := record(shooter.weapon.hit_confirmed)
	var predicted := record(shooter.weapon.hit_predicted)
	var hits := shoot(shooter, Vector3(0, 1.2, -6)).hits
	equal([hits[0].collider, hits[0].surface, hits[0].actor], [plank, &"wood", null])
	near(hits[0].normal, Vector3.BACK, 0.001)
	equal([hits[1].actor, hits[1].shooter, hits[1].zone], [victim, shooter, FlankHitbox.ZONE_CHEST])
	near(victim.health, 100 - 35 * 0.75, 0.1)
	equal([plank.hits.size(), confirmed.size(), predicted.size()], [1, 2, 2])
	equal(shoot(shooter, Vector3(5, 0, 0)).hits[0].collider, ground)
	equal(confirmed.size(), 2, "the ground is no prop")


func test_a_muzzle_through_a_wall_does_not_shoot_from_the_far_side():
	var shooter := soldier()
	shooter.weapon.position = Vector3(0, 1.5, -1.5)
	var wall := block(Vector3(0, 1, -0.5), Vector3(4, 4, 0.05))
	var victim := target(Vector3(0, 0, -5))
	equal(shoot(shooter, Vector3(0, 1.2, -5)).hits[0].collider, wall)
	equal(victim.health, 100.0)


func test_switching_takes_the_equip_time_and_only_the_held_weapon_fires():
	var actor := soldier()
	var rifle := actor.weapon
	var shotgun := FlankWeapon.new()
	shotgun.definition = load("res://addons/flank/presets/weapons/shotgun.tres")
	actor.add_child(shotgun)
	var refusals := record(actor.refused)
	var drawn := record(shotgun.equipped)
	shotgun.pull_trigger()
	world.step()
	equal([refusals, rifle.ammo], [[[&"fire", &"not-equipped"]], 30])
	actor.equip(shotgun)
	world.step(5)
	equal([actor.weapon, shotgun.state, drawn.size()], [shotgun, FlankWeapon.STATE_EQUIPPING, 0])
	world.step(60)
	equal([shoot(actor, Vector3(0, 0, -5)).ends.size(), shotgun.ammo, drawn.size()], [9, 5, 1])
	shotgun.use_secondary = true
	world.step(60)
	equal(shoot(actor, Vector3(0, 0, -5)).ends.size(), 1)


func test_a_change_deep_in_a_shared_resource_reaches_the_game():
	var definition := FlankWeaponDefinition.new()
	definition.primary = FlankFireMode.new()
	var shooter := soldier()
	shooter.weapon.definition = definition
	var victim := target(Vector3(0, 0, -5))
	for damage in [10.0, 20.0]:
		definition.primary.damage = damage
		shoot(shooter, Vector3(0, 1.2, -5))
	equal([victim.health, shooter.weapon.ammo], [70.0, 28])


func test_recoil_lifts_the_eye_and_not_the_look():
	var actor := soldier()
	actor.weapon.pull_trigger()
	world.step(40)
	check(-actor.eye_transform.basis.z.y > 0.04)
	check(actor.weapon.spread_degrees > 1.0)
	actor.weapon.release_trigger()
	world.step(90)
	equal([actor.look_angles, actor.weapon.spread_degrees], [Vector2.ZERO, 0.0])
	near(actor.eye_transform.basis.z, Vector3.BACK, 0.0001)


func test_a_recoil_curve_is_sampled_by_stance():
	var curve := FlankRecoilCurve.new()
	curve.add_key(0.2, Vector2(3, 8))
	curve.add_key(0.0, Vector2.ZERO)
	curve.add_key(0.1, Vector2(2, 4))
	near(curve.sample(0.05, FlankMotor.STANCE_STANDING, false), Vector2(1, 2), 0.0001)
	near(curve.sample(0.1, FlankMotor.STANCE_CROUCHED, true).y, 4.16, 0.0001)
	near(curve.sample(1.0, FlankMotor.STANCE_PRONE, false).y, 4.8, 0.0001)


func test_the_sights_rise_and_signal_each_state():
	world.tick_rate = 100
	var aim: FlankAimComponent = soldier().get_node("AimComponent")
	var states := record(aim.state_changed)
	aim.begin_aim(20)
	world.step(9)
	near(aim.ads_alpha, 0.5, 0.0001)
	equal([aim.zoom, aim.state], [8.0, FlankAimComponent.STATE_ENTERING])
	world.step(9)
	aim.end_aim()
	world.step(12)
	equal(states.map(func(change): return change.state), [1, 2, 3, 0])


func test_a_weapon_keeps_its_rounds_in_other_hands_and_a_new_one_comes_full():
	var first := soldier()
	var second := target(Vector3.ONE)
	var weapon := first.weapon
	weapon.ammo = 3
	weapon.reparent(second)
	equal([first.weapon, second.weapon.ammo], [null, 3])
	weapon.free()
	weapon = FlankWeapon.new()
	weapon.name = "Weapon"
	second.add_child(weapon)
	equal(second.weapon.ammo, 30)


func test_an_actor_tells_of_a_new_weapon_before_its_first_shot() -> void:
	var actor := actor_with([FlankMotor.new()])
	world.step(1)
	var heard := []
	actor.weapons_changed.connect(func(): heard.append(actor.get_weapons().size()))
	var weapon := FlankWeapon.new()
	weapon.fired.connect(func(_shot): heard.append("shot"))
	actor.add_child(weapon)
	world.step(60)
	weapon.pull_trigger()
	weapon.release_trigger()
	world.step(1)
	weapon.free()
	world.step(1)
	equal(heard, [1, "shot", 0])
