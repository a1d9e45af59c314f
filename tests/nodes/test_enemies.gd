extends "res://tests/nodes/level_case.gd"
## Combatants, their prefabs, and spawners.

const ENEMIES := "res://addons/flank/prefabs/enemies/%s.tscn"
const KINDS := ["rifleman", "rusher", "sniper", "shield_bearer", "heavy", "dog", "turret"]


func test_each_prefab_has_its_presets_style_and_hurts_a_player():
	var player := _player(Vector3(0, 0, -14))
	for kind in KINDS:
		var enemy := _enemy(kind)
		var combatant: FlankCombatant = enemy.get_node("Combatant")
		var preset := FlankCombatStyle.from_preset(kind)
		for property in ClassDB.class_get_property_list(&"FlankCombatStyle", true):
			equal(combatant.style.get(property.name), preset.get(property.name), property.name)
		var changes := record(combatant.tactic_changed)
		var before := player.health
		world.step(480)
		check(player.health < before, kind)
		equal([combatant.enemy, changes.is_empty()], [player, false], kind)
		enemy.free()
		world.reset_gear()
		player.teleport(Vector3(0, 0, -14))
	equal(FlankCombatStyle.from_preset(&"dragon"), null)


func test_a_change_to_a_style_reaches_those_who_have_it():
	var player := _player(Vector3(0, 0, -30))
	var combatant: FlankCombatant = _enemy("rifleman").get_node("Combatant")
	combatant.style = FlankCombatStyle.new()
	combatant.style.sight_range = 10.0
	world.step(60)
	equal([combatant.enemy, combatant.tactic], [null, FlankCombatant.TACTIC_IDLE])
	combatant.style.sight_range = 50.0
	world.step(60)
	equal([combatant.enemy, combatant.sees_enemy], [player, true])
	near(combatant.enemy_position, player.position, 0.05)


func test_a_companion_follows_a_leader_who_joins_after_it():
	var leader := FlankActor.new()
	leader.position = Vector3(0, 0, -20)
	var companion := _enemy("rifleman")
	companion.team = 0
	companion.get_node("Combatant").leader = leader
	add_child(leader)
	world.step(400)
	check(companion.simulated_position.distance_to(leader.position) < 4.0)


func test_a_spawner_makes_and_frees_nodes_and_a_load_brings_them_back():
	var spawner := _spawner()
	var news := [spawner.wave_started, spawner.enemy_spawned, spawner.wave_cleared].map(record)
	var ends := record(spawner.finished)
	world.step(90)
	var sent := spawner.get_actors()
	equal([spawner.wave, spawner.enemies_left, sent.size()], [1, 2, 2])
	equal(news[1].map(func(event): return event.actor), sent)
	equal(sent[0].scene_file_path, ENEMIES % "dog")
	near(sent[0].simulated_position, Vector3(5, 0, -30), 1.5)
	var leader := target(Vector3(0, 0, -35))
	leader.team = 1
	sent[0].get_node("Combatant").leader = leader
	sent[0].get_node("Combatant").roam_radius = 7.0
	var saved := world.save_state()
	for actor in sent:
		actor.apply_damage(1000.0)
	world.step(120)
	await frames(1)
	equal([news[0].size(), news[2].size(), ends.size(), spawner.is_finished], [1, 1, 1, true])
	equal([spawner.get_actors(), is_instance_valid(sent[0])], [[], false])
	equal(world.load_state(saved), OK)
	equal(spawner.get_actors().map(func(actor): return actor.health), [45.0, 45.0])
	var combatant := spawner.get_actors()[0].get_node("Combatant")
	equal([combatant.leader, combatant.roam_radius], [leader, 7.0])
	spawner.free()
	world.step(2)
	await frames(1)
	equal(find_children("*", "FlankActor", true, false), [leader])


func test_a_spawner_names_a_scene_that_is_no_actor_and_sends_the_rest():
	expect_error("a scene of a Node3D, but must be a scene whose root is a FlankActor")
	var spawner := _spawner()
	var wrong := FlankWaveEntry.new()
	wrong.scene = preload("res://addons/flank/prefabs/gear/models/card.tscn")
	spawner.enemies = [wrong, spawner.enemies[0]]
	world.step(90)
	equal(spawner.get_actors().size(), 2)
	spawner.stop(true)
	spawner.enemies = [wrong]
	expect_error("enemies is empty")
	spawner.start()
	check(not spawner.is_running)


func _player(at: Vector3) -> FlankActor:
	var player := soldier(at)
	player.max_health = 100000.0
	player.set_attribute(&"health", 100000.0)
	return player


func _enemy(kind: String) -> FlankActor:
	var enemy: FlankActor = load(ENEMIES % kind).instantiate()
	add_child(enemy)
	return enemy


func _spawner() -> FlankSpawner:
	var entry := FlankWaveEntry.new()
	entry.scene = load(ENEMIES % "dog")
	var spawner := FlankSpawner.new()
	spawner.enemies = [entry]
	spawner.waves = 1
	spawner.corpse_seconds = 1.0
	spawner.position.z = -30.0
	var gate := Marker3D.new()
	gate.position.x = 5.0
	spawner.add_child(gate)
	add_child(spawner)
	return spawner
