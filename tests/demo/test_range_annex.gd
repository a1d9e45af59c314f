extends "res://tests/runner/case.gd"
## The range's obstacles and its skirmish, played through the Input Map.

const Pilot := preload("res://scenes/range/pilot.gd")
const RANGE := preload("res://scenes/range/range.tscn")

var level: Node3D
var player: FlankActor
var pilot := Pilot.new()


func test_the_obstacles_lead_to_the_keycard_which_opens_the_yard() -> void:
	await _open(Vector3(-0.5, 0, 27))
	var changes := record(player.get_node("Traversal").state_changed)
	await _go(Vector2(-0.5, 33.8))
	await _go(Vector2(-4.4, 33.8), &"flank_jump")
	Input.action_press(&"flank_sprint")
	await _go(Vector2(-10.4, 33.8), &"flank_crouch")
	Input.action_release(&"flank_sprint")
	await _go(Vector2(-14.5, 33.8), &"flank_crouch")
	await _go(Vector2(-16.4, 33.8), &"flank_jump")
	await _go(Vector2(-25, 33.8))
	await _go(Vector2(-25, 42.4), &"flank_crouch")
	await _go(Vector2(-25, 43.5), &"flank_crouch")
	await _go(Vector2(-25, 53))
	await _go(Vector2(-25, 55.4))
	await _go(Vector2(-22.4, 55.4), &"flank_jump")
	await _go(Vector2(-11, 55.4))
	await _go(Vector2(-9, 54))
	var states := changes.map(func(change): return change.state)
	equal(range(7).filter(func(state): return state not in states), [])
	equal([player.get_item_count(&"keycard"), player.health], [1, 100.0])
	await _go(Vector2(-9, 48))
	await _go(Vector2(-3.8, 38.6))
	await _go(Vector2(2.5, 38.6))
	await _go(Vector2(2.5, 39.2))
	await pilot.press(&"flank_interact")
	await _go(Vector2(4, 39.2))
	await _go(Vector2(4, 42))


func test_a_player_with_the_charge_rifle_beats_the_mixed_squad() -> void:
	await _open(Vector3(11, 0, 42.4))
	await pilot.press(&"flank_interact")
	await pilot.wait(1.0)
	equal(player.weapon.definition.weapon_id, &"charge_rifle")
	await pilot.stand_at(Vector3(8, 0, 42.4))
	Input.action_press(&"flank_interact")
	await pilot.press(&"flank_interact")
	var spawner: FlankSpawner = level.get_node("Skirmish/Spawner")
	check(await pilot.until(func(): return spawner.wave == 1, 2.0))
	Input.action_release(&"flank_interact")
	var kinds := {}
	var wounds := record(player.damaged)
	for turn in 150:
		# The test is of the yard, so its player is healed and supplied, and goes to each enemy.
		player.set_attribute(&"health", 400.0)
		player.set_attribute(&"ammo.charge_rifle", 48.0)
		var enemies := level.find_children("*", "FlankCombatant", true, false).map(_parent)
		enemies = enemies.filter(func(enemy): return enemy.is_alive())
		if spawner.is_finished:
			break
		if enemies.is_empty():
			await pilot.wait(1.0)
			continue
		for enemy in enemies:
			kinds[enemy.scene_file_path.get_file()] = true
		await _shoot(enemies[0])
	equal([spawner.is_finished, kinds.size(), player.max_health], [true, 7, 100.0])
	check(not wounds.is_empty())


func _parent(node: Node) -> Node:
	return node.get_parent()


## Charges, and fires from behind the enemy.
func _shoot(enemy: FlankActor) -> void:
	Input.action_press(&"flank_fire")
	await pilot.wait(0.6)
	if is_instance_valid(enemy):
		player.teleport(
			enemy.simulated_position + enemy.eye_transform.basis.z * Vector3(1.3, 0, 1.3)
		)
		player.aim_at(enemy.simulated_position.lerp(enemy.eye_transform.origin, 0.7))
	Input.action_release(&"flank_fire")
	await pilot.wait(0.4)


func _open(at: Vector3) -> void:
	level = RANGE.instantiate()
	add_child(level)
	player = level.get_node("Player")
	pilot.actor = player
	add_child(pilot)
	await (level.get_node("World") as FlankWorld).level_ready
	await pilot.stand_at(at)


## Runs straight to a place, and there taps an action.
func _go(place: Vector2, action := &"") -> void:
	var is_there := func():
		var offset := place - Vector2(player.simulated_position.x, player.simulated_position.z)
		player.look_angles = Vector2(rad_to_deg(atan2(-offset.x, -offset.y)), 0.0)
		return offset.length() < 0.2
	Input.action_press(&"flank_forward")
	check(await pilot.until(is_there, 12.0), "at %s for %s" % [player.simulated_position, place])
	if action:
		await pilot.tap(action)
	Input.action_release(&"flank_forward")
