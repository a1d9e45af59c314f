extends "match_case.gd"

const GHOST := preload("res://addons/flank/prefabs/ghost.tscn")
const SCREENS := preload("res://addons/flank/prefabs/match/screens.tscn")
const PATH := "user://test_ghost.replay"

var replay := FlankReplay.new()


func _ready():
	add_child(replay)


func _exit_tree():
	DirAccess.remove_absolute(PATH)


## Runs for two seconds, fires once and dies. Returns the place after each second.
func _run(runner: FlankActor) -> Array:
	runner.weapon.definition = load("res://addons/flank/presets/weapons/rifle.tres")
	world.step(60)
	equal(replay.start_recording(), OK)
	var places := [runner.simulated_position]
	runner.move_input = Vector2.UP
	for second in 2:
		world.step(60)
		places.append(runner.simulated_position)
	runner.move_input = Vector2.ZERO
	shoot(runner, Vector3(50, 1, 0))
	runner.apply_damage(500.0)
	world.step(15)
	return places


func test_a_ghost_repeats_a_run_and_is_no_part_of_the_game():
	var runner := soldier()
	var places := _run(runner)
	var key := FlankGhost.key_of(runner)
	equal(replay.stop_recording(PATH), OK)
	var before := world.state_hash()
	var ghost: FlankGhost = GHOST.instantiate()
	add_child(ghost)
	equal(ghost.open(PATH, "nobody"), ERR_DOES_NOT_EXIST)
	equal([ghost.open(PATH, key), ghost.length, ghost.actor.visible], [OK, 3.0, true])
	for second in [2, 0, 1]:
		ghost.seek(second)
		near(ghost.actor.global_position, places[second], 0.01)
	var shots := record(ghost.actor.weapon.fired)
	var deaths := record(ghost.actor.died)
	var ends := record(ghost.finished)
	ghost.speed = 4.0
	await frames(60)
	equal([shots.size(), deaths.size(), ends.size(), ghost.actor.is_alive()], [1, 1, 1, false])
	near(ghost.actor.global_position, runner.simulated_position, 0.01)
	equal([ghost.actor.world, world.state_hash()], [null, before])
	ghost.seek(0.0)
	check(ghost.actor.is_alive())


func test_the_kill_camera_shows_the_killer_and_gives_the_view_back():
	game.player_scene = load("res://addons/flank/prefabs/fighter.tscn")
	var screens := SCREENS.instantiate()
	screens.game = game
	screens.world = world
	screens.replay = replay
	add_child(screens)
	var rules := preset("team_deathmatch").duplicate()
	rules.respawn_seconds = 20.0
	await open(rules, 2)
	equal(replay.start_recording(), OK)
	var me := game.get_local_player()
	var camera = screens.views[0].get_node("KillCamera")
	world.auto_step = true
	await frames(100)
	var killer = game.get_players().filter(func(player): return player.team != me.team)[0].actor
	var damage := FlankDamage.new()
	damage.amount = 500.0
	damage.source = killer
	me.actor.apply_hit(damage)
	await frames(45)
	check(camera.watched != null and not killer.get_node("Character").visible)
	var eye: Vector3 = camera.watched.view_transform.origin
	check(get_viewport().get_camera_3d().global_position.distance_to(eye) < 3.0)
	await frames(130)
	check(camera.watched == null and killer.get_node("Character").visible)
	equal(camera.get_child_count(), 1)


func test_a_ghost_has_the_weapons_of_each_moment_and_stands_still_when_held():
	var runner := soldier()
	var pistol := FlankWeapon.new()
	pistol.name = "Sidearm"
	pistol.definition = load("res://addons/flank/presets/weapons/pistol.tres")
	world.step(60)
	var first := runner.weapon
	replay.start_recording()
	runner.move_input = Vector2.UP
	world.step(60)
	first.free()
	runner.add_child(pistol)
	world.step(60)
	shoot(runner, Vector3(50, 1, 0))
	world.step(10)
	var ghost: FlankGhost = GHOST.instantiate()
	add_child(ghost)
	equal(ghost.open_recent(runner, 10.0), OK)
	equal(ghost.actor.weapon.name, &"Weapon")
	await frames(30)
	check(ghost.actor.has_tag(&"state.moving"))
	ghost.paused = true
	check(not ghost.actor.has_tag(&"state.moving"))
	ghost.paused = false
	var shots := record(ghost.actor.get_node("Character/WeaponSignals").fired)
	await ghost.finished
	equal([ghost.actor.weapon.definition, shots.size()], [pistol.definition, 1])
	check(not ghost.actor.has_tag(&"state.moving"))


func test_a_death_after_the_last_tick_is_in_the_recording():
	var runner := soldier()
	replay.start_recording()
	var ghost: FlankGhost = GHOST.instantiate()
	add_child(ghost)
	equal(ghost.open_recent(runner, 1.0), ERR_DOES_NOT_EXIST)
	world.step(10)
	runner.apply_damage(500.0)
	equal(replay.stop_recording(PATH), OK)
	equal(ghost.open(PATH, FlankGhost.key_of(runner)), OK)
	var deaths := record(ghost.actor.died)
	await ghost.finished
	equal(deaths.size(), 1)
