extends "res://tests/network/network_case.gd"
## Gadgets, holes and pickups between machines.

const PRESETS := "res://addons/flank/presets/%s.tres"


func test_a_client_breaches_a_wall_and_shoots_through_and_a_late_joiner_has_the_hole():
	await host(_furnish)
	var client := await join(_furnish)
	var actor := client.local_actor
	var victim: FlankActor = server.get_node("../Victim")
	twin(actor, server).teleport(Vector3(20, 0, 1.2))
	await frames(20)
	actor.get_node("Gear").use_gadget(&"soft_breach")
	await until(func(): return client.get_node("../Wall").lost_cells > 0)
	check(actor.world.is_line_clear(Vector3(20, 1.5, 1), Vector3(20, 1.5, -1)))
	actor.aim_at(victim.position + Vector3.UP * 1.3)
	actor.weapon.pull_trigger()
	actor.weapon.release_trigger()
	await until(func(): return victim.health < 100.0)
	equal(victim.health, 65.0)
	var late := await join(_furnish)
	equal(late.get_node("../Wall").lost_cells, server.get_node("../Wall").lost_cells)
	var wall := late.get_node("../Wall")
	late.get_parent().remove_child(wall)
	await frames(3)
	late.get_parent().add_child(wall)
	await frames(3)
	equal(wall.lost_cells, server.get_node("../Wall").lost_cells, "a wall that comes late")


func test_a_throw_is_seen_at_once_and_a_weapon_that_is_picked_up_is_on_every_machine():
	await host(_furnish)
	var client := await join(_furnish)
	var actor := client.local_actor
	twin(actor, server).teleport(Vector3(-20, 0, 1))
	await frames(20)
	actor.get_node("Gear").use_gadget(&"smoke")
	await frames(1)
	var counts := [actor, twin(actor, server)].map(func(one): return one.world.get_gadgets().size())
	equal(counts, [1, 0])
	await frames(30)
	actor.get_node("Gear").pick_up()
	await until(func(): return actor.get_weapons().size() == 2)
	await frames(90)
	var shots := record(twin(actor, server).weapon.fired)
	actor.weapon.pull_trigger()
	await until(func(): return not shots.is_empty())
	var late := await join(_furnish)
	for side in [server, client, late]:
		equal(twin(actor, side).weapon.definition, load(PRESETS % "weapons/sniper"))
		check(not side.get_node("../Rack").visible)


func _furnish(root: Node) -> void:
	var breacher := soldier()
	var gear: FlankGear = named(FlankGear.new(), "Gear", breacher)
	gear.gadgets = [load(PRESETS % "gadgets/soft_breach"), load(PRESETS % "gadgets/smoke")]
	root.get_node("Network").player_scene = packed(breacher)
	named(FlankBreakable.new(), "Wall", root).position = Vector3(20, 0, 0)
	var victim: FlankActor = named(FlankActor.new(), "Victim", root)
	victim.team = 1
	victim.position = Vector3(20, 0, -8)
	var rack: FlankPickup = named(FlankPickup.new(), "Rack", root)
	rack.kind = FlankPickup.KIND_WEAPON
	rack.weapon = load(PRESETS % "weapons/sniper")
	rack.respawn_seconds = 0.0
	rack.position = Vector3(-20, 1, 0)
