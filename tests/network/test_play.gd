extends "res://tests/network/network_case.gd"
## What players and scripts meet in a game that is online.


func _fire_at(shooter: FlankActor, target: FlankActor):
	shooter.aim_at(target.global_position + Vector3.UP * 1.2)
	shooter.weapon.pull_trigger()
	shooter.weapon.release_trigger()


func test_a_shot_is_shown_at_once_confirmed_later_and_played_once_everywhere():
	await host()
	var shooter := await join()
	var watcher := await join()
	shooter.simulated_link = FlankNetwork.LINK_AVERAGE
	await frames(120)
	var own := shooter.local_actor
	var counts := []
	for network in [shooter, server, watcher]:
		var weapon: FlankWeapon = twin(own, network).weapon
		var signals = [weapon.fired, weapon.hit_predicted, weapon.hit_confirmed]
		counts.append((signals + [twin(own, network).world.bullet_hit]).map(record))
	var wounds := record(watcher.local_actor.damaged)
	var sizes := func(lists): return lists.map(func(list): return list.size())
	_fire_at(own, twin(watcher.local_actor, shooter))
	await frames(2)
	equal(counts.map(sizes), [[1, 1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]])
	await frames(60)
	equal(counts.map(sizes), [[1, 1, 1, 1], [1, 1, 1, 1], [1, 0, 1, 1]])
	equal([own.weapon.ammo, twin(own, server).weapon.ammo], [29, 29])
	equal(
		[wounds.size(), wounds[0].source, watcher.local_actor.health], [1, twin(own, watcher), 65]
	)
	equal(counts[2][0][0].hits[0].actor, watcher.local_actor)


func test_a_host_shoots_with_no_delay_and_the_dead_come_back():
	await host()
	var client := await join()
	server.respawn_seconds = 0.5
	var victim: FlankActor = twin(client.local_actor, server)
	victim.health = 10
	var events := [client.local_actor.died, client.local_actor.respawned].map(record)
	var confirmed := record(server.local_actor.weapon.hit_confirmed)
	_fire_at(server.local_actor, victim)
	await frames(1)
	check(confirmed[0].lethal)
	await frames(60)
	equal([events[0].size(), events[1].size(), client.local_actor.health], [1, 1, 100])
	equal(events[0][0].source, client.get_player_actor(1))


func test_the_scripted_dash_is_predicted_with_no_correction():
	await host()
	var client := await join()
	client.simulated_link = FlankNetwork.LINK_GOOD
	await frames(180)
	var own := client.local_actor
	var cues := [own, twin(own, server)].map(func(actor): return record(actor.cue_raised))
	var before := [client.get_stats().corrections, own.simulated_position]
	own.look_angles = Vector2(90, 0)
	equal(own.activate_ability(&"dash"), &"")
	await frames(3)
	check(own.simulated_position.distance_to(before[1]) > 0.4, "it dashes at once")
	await frames(90)
	check(own.simulated_position.distance_to(before[1]) > 4.0)
	equal(own.simulated_position, twin(own, server).simulated_position)
	equal([client.get_stats().corrections, cues[0].size(), cues[1].size()], [before[0], 1, 1])


func test_a_hook_runs_again_after_a_correction_and_its_cue_does_not():
	await host()
	var client := await join()
	client.simulated_link = FlankNetwork.LINK_AVERAGE
	await frames(180)
	var own := client.local_actor
	var cues := record(own.cue_raised)
	own.look_angles = Vector2(90, 0)
	own.activate_ability(&"dash")
	twin(own, server).apply_damage(10.0)
	await frames(90)
	equal([cues.size(), own.health], [1, 90])
	equal(own.simulated_position, twin(own, server).simulated_position)
	check(client.get_stats().replayed_ticks > 5)
	near(client.get_stats().round_trip, 0.125, 0.03)


func test_intent_fields_slots_and_a_blow_reach_the_server_and_the_others():
	await host()
	var client := await join()
	var watcher := await join()
	var own := client.local_actor
	var refusals := record(twin(server.local_actor, client).refused)
	own.set_intent_field(&"force", 4)
	own.aim_at(server.local_actor.global_position + Vector3.UP)
	own.activate_ability(&"shove")
	await frames(2)
	equal([own.get_slot(&"shoves"), twin(server.local_actor, client).health], [1, 100])
	await frames(16)
	check(twin(own, watcher).global_position.y > 0.2)
	equal(
		[twin(own, watcher).get_slot(&"shoves"), twin(own, server).get_intent_field(&"force")],
		[1, 4]
	)
	equal([server.local_actor.health, refusals], [95, []])
	expect_error("force is given a text, but must be a float")
	own.set_intent_field(&"force", "much")
	expect_error('there is no intent field "farce"')
	own.set_intent_field(&"farce", 1.0)


func test_properties_are_copied_to_clients_who_are_there_and_who_come_late():
	await host()
	var early := await join()
	server.get_parent().score = {"red": [3, 1]}
	server.local_actor.title = "[b]Ada[/b]"
	var late := await join()
	for client in [early, late]:
		equal(client.get_parent().score, {"red": [3, 1]})
		equal(client.get_player_actor(1).title, "[b]Ada[/b]")
	expect_error("cannot be replicated: it is missing")
	server.local_actor.replicated_properties = ["title", "nothing"]
	await frames(3)


func test_a_client_cannot_change_what_the_server_decides():
	await host()
	var client := await join()
	var own := client.local_actor
	var refusals := record(own.refused)
	var place := own.global_position
	own.health = 1
	own.teleport(Vector3(9, 0, 9))
	own.position = Vector3(5, 5, 5)
	own.weapon.ammo = 2
	await frames(2)
	equal(
		[own.health, own.weapon.ammo, own.world.spawn(&"soldier", Transform3D())], [100, 30, null]
	)
	near(own.global_position, place, 0.001)
	equal(
		refusals.map(func(refusal): return refusal[1]),
		[&"not-authority", &"not-authority", &"not-authority"]
	)
	expect_error("a client cannot step or load")
	equal(own.world.load_state(server.local_actor.world.save_state()), ERR_UNCONFIGURED)


func test_actors_come_and_go_with_the_servers_and_hide_when_far():
	var furnish := func(root):
		named(FlankActor.new(), "Doomed", root)
		named(FlankActor.new(), "Walker", root).position.x = 20
	await host(furnish)
	server.get_node("../Doomed").free()
	var client := await join(furnish)
	equal(client.get_node_or_null("../Doomed"), null)
	var spawned: FlankActor = server.local_actor.world.spawn(
		&"soldier", Transform3D(Basis(), Vector3(8, 0, 0))
	)
	spawned.team = 4
	var walker: FlankActor = server.get_node("../Walker")
	walker.position = Vector3(30, 0, 5)
	await frames(15)
	var seen: FlankActor = twin(spawned, client)
	equal([seen.team, seen.visible], [4, true])
	near(seen.global_position, Vector3(8, 0, 0), 0.01)
	near(twin(walker, client).global_position, Vector3(30, 0, 5), 0.01)
	spawned.teleport(Vector3(300, 0, 0))
	server.local_actor.controller_peer = 77
	server.get_player_actor(77).teleport(Vector3(800, 0, 0))
	await frames(45)
	equal([seen.presence, seen.visible], [FlankActor.PRESENCE_ABSENT, false])
	equal(client.get_player_actor(77).presence, FlankActor.PRESENCE_PING)
	near(client.get_player_actor(77).global_position, Vector3(800, 0, 0), 3.0)
	spawned.queue_free()
	await frames(15)
	check(not is_instance_valid(seen))


func test_an_actor_with_no_scene_is_named_in_a_warning():
	await host()
	await join()
	named(FlankActor.new(), "Stray", server.get_parent())
	expect_warning('the server\'s actor "Stray" has no node here')
	await frames(200)


func test_a_pause_stops_neither_side():
	await host()
	var client := await join()
	client.local_actor.move_input = Vector2(1, 0)
	var start := client.local_actor.global_position
	get_tree().paused = true
	await frames(60)
	check(twin(client.local_actor, server).global_position.distance_to(start) > 2.0)


func test_the_overlay_the_monitors_and_the_view_of_shots_show_the_connection():
	await host()
	var client := await join()
	server.sends_shot_traces = true
	client.show_overlay = true
	client.draws_shots = true
	await frames(130)
	_fire_at(client.local_actor, client.get_player_actor(1))
	await frames(20)
	var label: Label = client.get_node("Overlay/Text")
	check(
		label.text.begins_with("client\nround trip") and "replayed ticks" in label.text, label.text
	)
	check(Performance.get_custom_monitor("Flank/net_bytes_in_per_s") > 500)
	var peer := client.multiplayer.get_unique_id()
	near(
		server.get_stats(peer).bytes_sent_per_second,
		client.get_stats().bytes_received_per_second,
		200
	)
	var lines: Mesh = client.get_node("../World/DebugLines").mesh
	var colors: PackedColorArray = lines.surface_get_arrays(0)[Mesh.ARRAY_COLOR]
	check(colors.count(Color.RED) > 100 and colors.count(Color.RED) * 2 == colors.size())


func test_null_is_replicated_and_an_object_in_a_list_is_named():
	var furnish := func(root): root.get_node("Network").replicated_properties = [^"..:winner"]
	await host(furnish)
	server.get_parent().winner = "Ada"
	var client := await join(furnish)
	equal(client.get_parent().winner, "Ada")
	server.get_parent().winner = null
	await until(func(): return client.get_parent().winner == null)
	expect_error("cannot be replicated: it holds an object")
	server.get_parent().winner = {"team": [self]}
	await frames(10)
	equal(client.get_parent().winner, null)


func test_a_late_joiner_finds_a_freed_prop_broken_and_an_early_spawn_by_its_path():
	var furnish := func(root):
		var crate := named(StaticBody3D.new(), "Crate", root)
		named(CollisionShape3D.new(), "Shape", crate).shape = BoxShape3D.new()
		crate.position.x = 9
		named(FlankProp.new(), "Prop", crate)
	server = level(furnish)
	await frames(3)
	var world: FlankWorld = server.get_node("../World")
	var early := world.spawn(&"soldier", Transform3D(Basis(), Vector3(5, 0, 0)))
	server.host()
	await frames(5)
	server.get_node("../Crate").free()
	var client := await join(furnish)
	equal(client.get_node("../Crate/Prop").health, 0)
	check(twin(early, client) != null)


func test_the_guides_leap_is_predicted_until_none_is_left():
	var Leap := preload("res://tests/network/leap.gd")
	check(
		(Leap as GDScript).source_code in FileAccess.get_file_as_string("res://docs/multiplayer.md")
	)
	var furnish := func(root):
		var leaper := soldier()
		leaper.abilities = [Leap.new()]
		leaper.abilities[0].ability_name = &"leap"
		leaper.slots = {&"leaps": 1}
		leaper.intent_fields = {&"leap_power": 0.0}
		root.get_node("Network").player_scene = packed(leaper)
	await host(furnish)
	var client := await join(furnish)
	var own := client.local_actor
	var refusals := record(own.refused)
	var corrections := client.get_stats().corrections
	own.set_intent_field(&"leap_power", 9.0)
	own.activate_ability(&"leap")
	await frames(24)
	near(own.simulated_position.y, 1.6, 0.1)
	own.activate_ability(&"leap")
	await frames(60)
	equal([client.get_stats().corrections, refusals], [corrections, [[&"leap", &"no-leaps"]]])
