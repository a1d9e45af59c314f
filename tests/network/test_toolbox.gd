extends "res://tests/network/network_case.gd"
## The guides' charge rifle, wall run and keycard door, and a spawner, between machines.

const CHARGE_RIFLE := preload("res://scenes/range/arms/charge_rifle.tres")
const WALL_RUN := preload("res://scenes/range/abilities/wall_run.tres")
const READER := preload("res://scenes/range/stations/keycard_reader.gd")

var _client: FlankNetwork
var _actor: FlankActor


func test_a_charge_rifle_that_the_server_gives_is_predicted():
	await _start(Vector3(20, 0, 0))
	var victim: FlankActor = server.get_node("../Victim")
	equal(twin(_actor, server).give_weapon(CHARGE_RIFLE), &"")
	await until(func(): return _actor.weapon.definition == CHARGE_RIFLE)
	await frames(120)
	var before := _corrections()
	_actor.aim_at(victim.position + Vector3.UP * 1.25)
	_actor.weapon.pull_trigger()
	await frames(2)
	check(_actor.weapon.gauge > twin(_actor, server).weapon.gauge)
	await until(func(): return _actor.weapon.gauge == 1.0)
	_actor.weapon.release_trigger()
	await until(func(): return victim.health < 500.0)
	await frames(30)
	equal([victim.health, _actor.weapon.ammo, _corrections()], [360.0, 7, before])


func test_a_wall_run_is_predicted():
	await _start(Vector3(-20, 0, 4))
	var before := _corrections()
	_actor.look_angles = Vector2.ZERO
	_actor.move_input = Vector2.UP
	await frames(20)
	_actor.get_node("Motor").jump()
	await until(func(): return _actor.has_tag(&"state.wall_running"))
	check(not twin(_actor, server).has_tag(&"state.wall_running"))
	await until(func(): return twin(_actor, server).has_tag(&"state.wall_running"))
	await frames(50)
	near(_actor.get_node("Motor").velocity.z, -8.0, 0.01)
	check(not _actor.get_node("Motor").is_on_floor())
	await frames(90)
	equal([_actor.has_tag(&"state.wall_running"), _corrections()], [false, before])


func test_a_keycard_that_a_client_picks_up_opens_the_door_on_every_machine():
	await _start(Vector3(0, 0, -19))
	var refusals := record(_actor.refused)
	var uses := record(_client.get_node("../Reader").used)
	_actor.look_angles = Vector2.ZERO
	var gear: FlankGear = _actor.get_node("Gear")
	gear.use()
	await frames(30)
	gear.pick_up()
	await frames(2)
	equal(
		[_actor, twin(_actor, server)].map(func(one): return one.get_item_count(&"keycard")), [1, 0]
	)
	var victim: FlankActor = server.get_node("../Victim")
	victim.teleport(Vector3(2, 0, -20))
	await frames(30)
	gear.use()
	await frames(30)
	equal(refusals, [[&"use", &"missing-item"], [&"use", &"someone-in-the-way"]])
	victim.teleport(Vector3(20, 0, -8))
	await frames(30)
	gear.use()
	await until(func(): return server.get_node("../Door").progress == 1.0)
	equal([uses.size(), _client.get_node("../Door").progress], [1, 1.0])
	var late := await join(_furnish)
	equal(late.get_node("../Door").progress, 1.0)
	equal(twin(_actor, late).get_item_count(&"keycard"), 1)


func test_a_client_gets_the_enemies_of_a_spawner_and_loses_them_again():
	await _start(Vector3.ZERO)
	var waves := record(_client.get_node("../Spawner").wave_started)
	var dogs := func(): return _client.get_parent().find_children("Dog*", "FlankActor", true, false)
	server.get_node("../Spawner").start()
	await until(func(): return dogs.call().size() == 2)
	await until(func(): return dogs.call()[0].get_node("Combatant").tactic > 0)
	equal([waves.size(), _client.get_node("../Spawner").enemies_left], [1, 2])
	server.get_node("../Spawner").stop(true)
	await until(func(): return dogs.call().is_empty())


func _start(at: Vector3) -> void:
	await host(_furnish)
	_client = await join(_furnish)
	_actor = _client.local_actor
	twin(_actor, server).teleport(at)
	await frames(40)


func _corrections() -> int:
	return _client.get_stats().corrections


func _furnish(root: Node) -> void:
	var player := soldier()
	player.abilities = [WALL_RUN]
	named(FlankGear.new(), "Gear", player)
	root.get_node("Network").player_scene = packed(player)
	var victim: FlankActor = named(FlankActor.new(), "Victim", root)
	victim.team = 1
	victim.max_health = 500.0
	victim.position = Vector3(20, 0, -8)

	var wall: StaticBody3D = named(StaticBody3D.new(), "Wall", root)
	wall.position = Vector3(-20.9, 2, -10)
	var shape: CollisionShape3D = named(CollisionShape3D.new(), "Shape", wall)
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(0.5, 4, 30)
	var zone: FlankZone = named(FlankZone.new(), "Zone", root)
	zone.zone_name = &"wall_run"
	zone.size = Vector3(3, 4, 8)
	zone.position = Vector3(-20, 0.9, 0)

	var door: FlankMover = named(FlankMover.new(), "Door", root)
	door.mode = FlankMover.MODE_MANUAL
	door.travel_seconds = 0.5
	var reader: FlankUsable = named(READER.new(), "Reader", root)
	reader.position = Vector3(0, 1.3, -20)
	reader.required_item = &"keycard"
	reader.mover = door
	reader.doorway = Vector3(2, 0, -20)
	var card: FlankPickup = named(FlankPickup.new(), "Card", root)
	card.kind = FlankPickup.KIND_ITEM
	card.item = &"keycard"
	card.position = Vector3(0.5, 1.1, -19.8)

	var entry := FlankWaveEntry.new()
	entry.scene = preload("res://addons/flank/prefabs/enemies/dog.tscn")
	var spawner: FlankSpawner = named(FlankSpawner.new(), "Spawner", root)
	spawner.enemies = [entry]
	spawner.starts_by_itself = false
	spawner.position.z = 40.0
