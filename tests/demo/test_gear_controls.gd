extends "res://tests/nodes/gear_case.gd"
## The range's player and its armoury, played by their keys.

var player: FlankActor
var gear: FlankGear
var armoury: Node3D
var effects: Node3D


func _ready():
	world.auto_step = true
	effects = with(
		load("res://addons/flank/prefabs/gear/effects.tscn").instantiate(), {world = world}
	)
	armoury = with(load("res://scenes/range/stations/armoury.tscn").instantiate(), {world = world})
	player = with(
		load("res://scenes/range/player.tscn").instantiate(), {position = Vector3(0, 0, 20)}
	)
	gear = with(load("res://scenes/range/gear.tscn").instantiate(), {}, player)


func test_a_held_key_cooks_a_frag_and_shows_the_arc_that_it_then_flies():
	player.look_angles = Vector2(180, 20)
	await frames(5)
	await send(&"flank_gadget", true, 1.0)
	near(gear.fuse_seconds, 2.0, 0.1)
	var arc: MultiMesh = gear.get_node("Controls/GadgetKeys/Arc").multimesh
	equal(arc.instance_count, 15)
	var points := gear.get_throw_preview()
	await send(&"flank_gadget", false, 0.5)
	near(effects.get_node("Gadgets").get_child(0).global_position, points[5], 0.5)
	await frames(100)
	equal([arc.instance_count, effects.get_node("Gadgets").get_child_count()], [0, 0])
	check(effects.has_node("Explosion"))
	equal(gear.get_node("Controls/%Gadget").text, "[G]  Frag  1")


func test_a_frag_that_goes_off_in_the_hand_is_not_followed_by_another():
	player.max_health = 1000.0
	await frames(5)
	player.health = 1000.0
	await send(&"flank_gadget", true, 4.5)
	await send(&"flank_gadget", false, 0.5)
	check(player.health < 1000.0 and player.is_alive())
	equal(gear.get_charges(&"frag"), 1)


func test_a_frag_whose_key_is_released_in_a_pause_is_thrown():
	await frames(5)
	await send(&"flank_gadget", true, 0.5)
	get_tree().paused = true
	get_tree().paused = false
	await frames(5)
	equal([gear.fuse_seconds, world.get_gadgets().size()], [-1.0, 1])


func test_every_weapon_and_attachment_can_be_taken_and_shows_in_the_hand():
	var pickups := armoury.get_node("Pickups").get_children()
	for pickup in pickups.filter(func(one): return one.kind >= FlankPickup.KIND_WEAPON):
		player.teleport(Vector3(pickup.position.x, 0, 2.1))
		await frames(2)
		player.aim_at(pickup.position + Vector3.UP * 0.25)
		await frames(8)
		await tap(&"flank_interact", 1.2)
		if pickup.kind == FlankPickup.KIND_WEAPON:
			equal(player.weapon.definition, pickup.weapon, pickup.name)
	equal([player.get_weapons().size(), player.weapon.attachments.size()], [4, 6])
	for hand in ["Camera/ViewModel", "Character/Hand"]:
		check(player.get_node(hand).find_child("Scope", true, false) != null, hand)
	var lying := effects.get_node("Weapons").get_child_count()
	await tap(&"flank_drop_weapon")
	equal(
		[player.get_weapons().size(), effects.get_node("Weapons").get_child_count()], [3, lying + 1]
	)


func test_a_kick_does_not_open_the_locked_door_and_thermite_does():
	player.teleport(Vector3(3.2, 0, -2))
	await frames(5)
	await tap(&"flank_force", 1.0)
	equal([player.get_node("Hud/%Notice").text, blocks(Vector3(3.4, 1, -3))], ["Locked", true])
	for i in 5:
		await tap(&"flank_next_gadget", 0.05)
	await tap(&"flank_gadget", 5.5)
	player.teleport(Vector3(0, 0, 20))
	check(not blocks(Vector3(3.4, 1, -3)))


func test_restocking_mends_the_walls():
	var brick: FlankBreakable = armoury.get_node("Shed/Brick")
	await frames(2)
	brick.cut(brick.global_position + Vector3.UP, 1.0)
	gear.set_charges(&"frag", 0)
	check(brick.lost_cells > 0)
	player.teleport(armoury.get_node("Pickups/Charges").position * Vector3(1, 0, 1))
	await frames(15)
	equal([brick.lost_cells, gear.get_charges(&"frag")], [0, 2])
