extends "match_case.gd"

const WeaponLadder := preload("weapon_ladder.gd")
const PATH := "user://test.replay"
const EVENTS := "user://test_events.jsonl"

var replay := FlankReplay.new()
## The hash after each second of the recording.
var hashes := []


func _ready():
	add_child(replay)


func _exit_tree():
	DirAccess.remove_absolute(PATH)
	DirAccess.remove_absolute(EVENTS)


## The player runs, turns and fires, a script hurts them, and a ruleset's hooks change weapons.
func _record(seconds: int) -> void:
	var rules := WeaponLadder.new()
	rules.loadouts = preset("team_deathmatch").loadouts
	await open(rules, 4)
	equal(replay.start_recording("floor"), OK)
	for second in seconds:
		hashes.append(world.state_hash())
		var actor := game.get_local_player().actor
		actor.move_input = Vector2.UP
		actor.look_angles = Vector2(second * 1.1, 0.0)
		actor.weapon.pull_trigger()
		actor.apply_damage(3.0)
		world.step(60)
	hashes.append(world.state_hash())
	equal(replay.stop_recording(PATH), OK)


func test_a_replay_ends_in_the_same_state_and_seeking_gives_that_of_playing():
	var kills := record(game.player_killed)
	await _record(20)
	var count := kills.size()
	check(count > 0)
	game.stop()
	equal(
		[replay.open(PATH), FlankReplay.get_level(PATH), roundi(replay.length)], [OK, "floor", 20.0]
	)
	var ends := record(replay.finished)
	world.auto_step = true
	replay.speed = 8.0
	await frames(160)
	equal([ends.size(), world.state_hash(), replay.parted_at], [1, hashes[20], -1.0])
	equal(kills.size(), 2 * count)
	replay.paused = true
	for second in [7, 19, 0, 13]:
		replay.seek(second)
		await frames(2)
		equal([roundi(replay.position), world.state_hash()], [second, hashes[second]])


func test_a_replay_is_taken_over_as_any_of_its_players():
	await _record(4)
	replay.open(PATH)
	replay.seek(1.0)
	equal(game.get_local_player(), null)
	var living := game.get_players().filter(func(player): return player.actor.is_alive())
	var bot: FlankMatchPlayer = living[-1]
	equal(replay.take_over(bot.id), OK)
	var me := game.get_local_player()
	equal([replay.is_playing, me.player_name], [false, bot.player_name])
	var place := me.actor.simulated_position
	me.actor.move_input = Vector2.DOWN
	world.step(15)
	check(me.actor.simulated_position.distance_to(place) > 0.2)


func test_a_damaged_replay_is_refused_and_the_match_goes_on():
	await _record(1)
	var bytes := FileAccess.get_file_as_bytes(PATH)
	bytes[bytes.size() >> 1] ^= 1
	var file := FileAccess.open(PATH, FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()
	expect_error("damaged")
	check(replay.open(PATH) != OK)
	equal([replay.is_playing, world.state_hash()], [false, hashes[-1]])


func test_telemetry_writes_a_match_and_the_games_own_events_once_it_has_a_destination():
	var telemetry := FlankTelemetry.new()
	telemetry.spool_folder = "user://test_spool"
	add_child(telemetry)
	telemetry.record(&"unheard", {})
	telemetry.destination = EVENTS
	var rules := preset("team_deathmatch")
	rules.score_limit = 1
	game.player_name = "Secret Name"
	await open(rules)
	telemetry.record(&"door", {"open": true})
	play_out()
	telemetry.free()
	var text := FileAccess.get_file_as_string(EVENTS)
	var kinds := {}
	for line in text.split("\n", false):
		kinds[JSON.parse_string(line).event] = true
	check(kinds.has_all(["match_start", "move", "fire", "death", "match_end"]), str(kinds))
	check("door" in text and "unheard" not in text and "Secret" not in text)


func test_the_world_is_free_again_when_the_replay_node_goes():
	await _record(1)
	replay.open(PATH)
	replay.free()
	equal(game.start(), &"")


func test_a_recording_that_reaches_its_limit_says_so_and_is_kept_as_far_as_it_got():
	expect_warning("reached its size_limit")
	replay.size_limit = 0.0001
	replay.start_recording()
	world.step(900)
	equal([replay.is_recording, replay.stop_recording(PATH)], [false, ERR_OUT_OF_MEMORY])
	equal([replay.open(PATH), roundi(replay.length)], [OK, 5])


func test_after_taking_over_the_collision_is_that_of_the_scene():
	var moved := block(Vector3(10, 1, 0), Vector3.ONE)
	var freed := block(Vector3(20, 1, 0), Vector3.ONE)
	world.set_level_shape("given", box(Vector3.ONE), Transform3D(Basis(), Vector3(50, 1, 0)))
	var solid_at := func():
		return [10, 20, 30, 40, 50].filter(func(x): return blocks(Vector3(x, 1, 0)))
	replay.start_recording()
	world.step(30)
	replay.stop_recording(PATH)
	moved.position.x = 30
	freed.free()
	world.step()
	replay.open(PATH)
	block(Vector3(40, 1, 0), Vector3.ONE)
	world.step(5)
	equal(solid_at.call(), [10, 20, 50])
	replay.take_over()
	equal(solid_at.call(), [30, 40, 50])
