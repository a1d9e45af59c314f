extends "match_case.gd"
## What a client records.

const PATH := "user://test_client.replay"


func _exit_tree():
	super()
	DirAccess.remove_absolute(PATH)


func _with_replay(root: Node) -> void:
	with_match(root)
	named(FlankReplay.new(), "Replay", root)
	root.get_node("Match").ruleset.respawn_seconds = 30.0


func test_a_clients_recording_plays_offline_and_cannot_be_taken_over():
	await host(_with_replay)
	var client := await join(_with_replay)
	var recorder: FlankReplay = client.get_node("../Replay")
	var id := seat_of(client).id
	equal(recorder.start_recording("floor"), OK)
	var start := client.local_actor.simulated_position
	client.local_actor.move_input = Vector2.RIGHT
	await frames(60)
	seat_of(client).actor.apply_damage(1000.0)
	await until(func(): return match_of(client).get_player(id).deaths == 1)
	await frames(30)
	var end := client.local_actor.simulated_position
	equal(recorder.stop_recording(PATH), OK)

	var viewer := level(_with_replay)
	await frames(3)
	var replay: FlankReplay = viewer.get_node("../Replay")
	var kills := record(match_of(viewer).player_killed)
	var ends := record(replay.finished)
	equal([replay.open(PATH), replay.is_on_track, replay.can_take_over], [OK, true, false])
	near(match_of(viewer).get_player(id).actor.global_position, start, 0.05)
	await until(func(): return not ends.is_empty())
	var player := match_of(viewer).get_player(id)
	near(player.actor.global_position, end, 0.05)
	check(start.distance_to(end) > 2.0)
	kills = kills.filter(func(kill): return kill.player.id == id)
	equal([kills.size(), player.deaths, player.actor.is_alive()], [1, 1, false])
	expect_error("can be watched, but not played on")
	equal(replay.take_over(id), ERR_UNAVAILABLE)
