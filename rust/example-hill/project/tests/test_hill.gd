extends "res://tests/runner/case.gd"


func test_the_hill_scores_and_its_state_is_saved_and_hashed():
	var hill := ExampleHill.new()
	var world := FlankWorld.new()
	world.auto_step = false
	for node in [hill, world, FlankActor.new()]:
		add_child(node)
	var cues := record(world.cue_raised)
	world.step(90)
	var saved := world.save_state()
	world.step(60)
	var later := world.state_hash()
	equal([hill.get_score(0), cues.size(), cues[0].cue_name], [2, 2, &"hill.scored"])
	equal(world.load_state(saved), OK)
	equal(hill.get_score(0), 1)
	world.step(60)
	equal(world.state_hash(), later)

	expect_error('the state of a system "hill"')
	hill.free()
	check(world.state_hash() != later)
	equal(world.load_state(saved), ERR_DOES_NOT_EXIST)
