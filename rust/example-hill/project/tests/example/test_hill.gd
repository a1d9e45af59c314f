extends "res://tests/runner/case.gd"


func test_the_hill_scores_and_its_state_is_saved_and_hashed():
	var hill := ExampleHill.new()
	var world := FlankWorld.new()
	world.auto_step = false
	for node in [hill, world, FlankActor.new()]:
		add_child(node)
	var cues := record(world.cue_raised)
	var scores := record(hill.scored)
	world.step(90)
	var saved := world.save_state()
	world.step(60)
	var later := world.state_hash()
	equal([hill.get_score(0), cues.size(), cues[0].cue_name], [2, 2, &"hill.scored"])
	equal(scores, [0, 0])
	equal(world.load_state(saved), OK)
	equal(hill.get_score(0), 1)
	world.step(60)
	equal(world.state_hash(), later)

	expect_error('the state of a system "hill"')
	hill.free()
	check(world.state_hash() != later)
	equal(world.load_state(saved), ERR_DOES_NOT_EXIST)


func test_the_tithe_changes_an_rts_match_and_reaches_a_late_spectator():
	var nodes := [FlankLockstep.new(), FlankLockstep.new()]
	for node in nodes:
		add_child(Node.new())
		get_tree().set_multiplayer(SceneMultiplayer.new(), get_child(-1).get_path())
		get_child(-1).add_child(node)
	var host: FlankLockstep = nodes[0]
	var gold := []
	for run in 2:
		host.start_local(null)
		host.step(4000)
		gold.append([host.get_side(0).stock, host.get_units(0).size()])
		ExampleTithe.install()
	check(gold[0] != gold[1] and ExampleTithe.get_completed(host, 0) >= 10)

	host.port = 0
	host.host()
	host.start_match()
	await frames(1200)
	nodes[1].port = host.port
	nodes[1].join("127.0.0.1", FlankLockstep.JOIN_WATCH)
	host.paused = true
	for frame in 200:
		OS.delay_usec(300)
		await frames(1)
	equal(nodes[1].state_hash(), host.state_hash())
	check(ExampleTithe.get_completed(nodes[1], 1) > 0)
