extends "network_case.gd"
## What a game gets without asking: no leak, no lost packet and no silent call.

const PRESETS := "res://addons/flank/presets/%s.tres"


func test_clients_cannot_send_to_each_other_unless_the_game_relays():
	for relays in [false, true]:
		server = level()
		if relays:
			server.multiplayer.server_relay = true
		server.host()
		var listener := await join()
		var sender := level()
		# A changed client would not keep to the setting.
		sender.multiplayer.server_relay = true
		sender.join()
		await settle(sender)
		var heard := record(listener.multiplayer.peer_packet)
		equal(sender.multiplayer.get_peers().size(), 2 if relays else 1)
		if relays:
			listener.multiplayer.server_relay = true
		else:
			expect_error("server_relay")
		sender.multiplayer.send_bytes(PackedByteArray([7]), 0)
		for frame in 30:
			OS.delay_usec(300)
			await frames(1)
		equal(heard.filter(func(packet): return packet[1][0] == 7).size(), int(relays))
		server = null


func test_a_scene_holds_no_spread_secret_and_a_server_makes_up_its_own():
	var world := FlankWorld.new()
	world.spread_secret = 1234
	var copy: FlankWorld = packed(world).instantiate()
	check(copy.spread_secret != 1234 and copy.hides_spread)
	copy.free()
	var directions := []
	for secret in [0, 0, 1234, 1234]:
		await host(func(root): root.get_node("World").spread_secret = secret)
		var hits := record(server.local_actor.world.bullet_hit)
		server.local_actor.aim_at(Vector3(0, 0, -3))
		server.local_actor.weapon.pull_trigger()
		# The first shot has no spread.
		await until(func(): return hits.size() > 2)
		directions.append(hits[2].position)
		server = null
	equal([directions[0] == directions[1], directions[2] == directions[3]], [true, false])


func test_a_level_file_has_the_options_of_the_network():
	var arena: Node = machine(load("res://scenes/arena/arena.tscn").instantiate())
	await arena.get_node("World").level_ready
	var files := []
	for hides in [true, true, false]:
		arena.get_node("Network").hides_unseen = hides
		equal(arena.get_node("Match").save_level("user://options.level"), OK)
		files.append(FileAccess.get_file_as_bytes("user://options.level"))
	equal([files[0] == files[1], files[1] == files[2]], [true, false])


func test_weapon_nodes_that_the_server_changes_reach_every_client():
	await host()
	var client := await join()
	var actor: FlankActor = twin(client.local_actor, server)
	var gun := FlankWeapon.new()
	gun.definition = load(PRESETS % "weapons/machine_gun")
	actor.weapon.free()
	named(gun, "MachineGun", actor)
	var late := await join()
	for side in [client, late]:
		var weapons: Array = twin(actor, side).get_weapons()
		equal(weapons.map(func(weapon): return weapon.definition), [gun.definition])
	var shots := record(client.local_actor.weapon.fired)
	client.local_actor.weapon.pull_trigger()
	await until(func(): return shots)
	gun.free()
	await until(func(): return client.local_actor.get_weapons().is_empty())


func test_a_call_that_only_the_server_can_make_is_refused_with_a_reason():
	var furnish := func(root):
		var grenadier := soldier()
		named(FlankGear.new(), "Gear", grenadier).gadgets = [load(PRESETS % "gadgets/smoke")]
		root.get_node("Network").player_scene = packed(grenadier)
		named(FlankMover.new(), "Door", root)
	await host(furnish)
	var client := await join(furnish)
	var own := client.local_actor
	var other := client.get_player_actor(1)
	var changes := record(client.change_refused)
	var refusals := [record(own.refused), record(other.refused)]
	own.get_node("Gear").set_charges(&"smoke", 9)
	other.get_node("Gear").use_gadget()
	own.world.place_gadget(load(PRESETS % "gadgets/claymore"), Transform3D(), 0)
	own.world.reset_gear()
	client.get_node("../Door").open()
	await frames(3)
	equal(refusals, [[[&"change", &"not-authority"]], [[&"act", &"not-authority"]]])
	equal(
		changes.map(func(change): return [change.node, change.action, change.reason]),
		[
			[own, &"gear", &"not-authority"],
			[own.world, &"gear", &"not-authority"],
			[own.world, &"gear", &"not-authority"],
			[client.get_node("../Door"), &"mover", &"not-authority"],
		]
	)


func test_what_either_side_does_just_before_it_leaves_arrives():
	await host()
	var first := await join()
	var second := await join()
	var third := await join()
	var hosts_actor := server.local_actor
	first.get_player_actor(1).greet.rpc_id(1, "bye")
	first.leave()
	await until(func(): return server.get_players().size() == 3)
	equal(hosts_actor.greetings, ["bye"])
	var endings := [record(second.session_ended), record(third.session_ended)]
	server.get_parent().score = {"Ada": 3}
	server.kick(third.multiplayer.get_unique_id(), "be nice")
	server.leave()
	await until(func(): return endings[0] and endings[1])
	equal([second.get_parent().score, endings[1][0].message], [{"Ada": 3}, "be nice"])
