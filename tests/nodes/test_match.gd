extends "match_case.gd"

const WeaponLadder := preload("weapon_ladder.gd")


class Sudden:
	extends FlankRuleset

	func _init():
		slots = {&"pauses": 0}
		round_seconds = 1.0
		fills_with_bots = false

	func _time_up(context):
		context.set_slot(&"pauses", context.get_slot(&"pauses") + 1)
		context.enter_state(&"vote", 2.0, true)

	func _state_ended(context, state):
		context.end_round(1, state)


func test_a_match_gives_everyone_an_actor_and_tells_of_its_course():
	var phases := []
	game.phase_changed.connect(func(_event): phases.append(game.phase))
	var kills := record(game.player_killed)
	var ends := record(game.ended)
	var rules := preset("team_deathmatch")
	rules.score_limit = 3
	await open(rules)
	var me := game.get_local_player()
	equal([me.id, me.kind, me.actor.team], [1, FlankMatch.PLAYER_HUMAN, me.team])
	equal(game.get_players().map(func(player): return player.actor.is_alive()).count(true), 4)
	equal(game.get_player_of(me.actor).id, 1)
	play_out()
	equal([phases[-1], ends.size(), ends[0].what], [FlankMatch.PHASE_OVER, 1, &"score"])
	equal(game.get_score(game.winner), 3)
	check(kills[0].player.team != kills[0].other.team and kills[0].label != &"")
	game.stop()
	await frames(2)
	equal([game.phase, find_children("*", "FlankActor", true, false)], [FlankMatch.PHASE_NONE, []])


func test_the_ruleset_of_the_guide_is_won_with_its_last_weapon():
	var rules := WeaponLadder.new()
	for title in ["assault", "scout", "marksman"]:
		rules.loadouts += [load(PRESETS % ("loadouts/" + title))]
	var kills := record(game.player_killed)
	await open(rules, 3)
	play_out()
	equal([game.end_reason, game.get_score(game.winner)], [&"ladder", 3])
	var own := kills.filter(func(kill): return kill.other and kill.other.team == game.winner)
	equal(own[-1].other.loadout, &"marksman")
	check(own[0].label != own[-1].label)


func test_a_ruleset_adds_a_state_of_its_own():
	await frames(2)
	game.ruleset = Sudden.new()
	game.ruleset.setup_seconds = 0.0
	game.start()
	game.add_player(2, "Bo")
	game.begin()
	world.step(90)
	equal([game.state, game.get_slot(&"pauses")], [&"vote", 1])
	var actor := game.get_local_player().actor
	var place := actor.simulated_position
	actor.move_input = Vector2.UP
	world.step(30)
	near(actor.simulated_position, place, 0.01)
	world.step(90)
	equal([game.phase, game.winner, game.end_reason], [FlankMatch.PHASE_OVER, 1, &"vote"])


func test_a_loadout_arms_the_next_life_and_one_over_the_budget_is_refused():
	await open(preset("team_deathmatch"))
	var own: FlankLoadout = load(PRESETS % "loadouts/assault").duplicate()
	own.perks = ["fleet", "plated", "steady"].map(func(id): return load(PRESETS % ("perks/" + id)))
	equal(game.choose_own_loadout(1, own), &"over-budget")
	equal(game.choose_loadout(1, &"sniper"), &"")
	game.get_local_player().actor.apply_damage(1000.0)
	var spawns := record(game.player_spawned)
	while not spawns.any(func(event): return event.player.id == 1):
		world.step(1)
	await frames(2)
	var sniper: FlankLoadout = load(PRESETS % "loadouts/sniper")
	equal(game.get_local_player().actor.weapon.definition, sniper.primary)


func test_a_player_plants_the_bomb_by_holding_interact():
	var site := FlankSite.new()
	site.kind = FlankSite.KIND_BOMB
	site.label = &"A"
	site.position.z = 8.0
	add_child(site)
	var rules := preset("search_and_destroy")
	rules.fills_with_bots = false
	rules.setup_seconds = 0.0
	await frames(2)
	game.ruleset = rules
	game.start()
	game.add_player(2, "Bo")
	game.begin()
	world.step(5)
	var news := record(game.objective_changed)
	equal([game.get_goal_in_reach(1).label, game.get_goal_in_reach(2)], [&"A", null])
	game.get_local_player().actor.interacts = true
	world.step(int(rules.work_seconds * 60) + 2)
	equal([news[0].what, news[0].player.id], [&"planted", 1])
	near(game.seconds_left, rules.fuse_seconds, 0.2)


func test_mistakes_are_named():
	await frames(2)
	equal(game.begin(), &"no-match")
	expect_error("site")
	game.ruleset = preset("domination")
	check(game.start() != &"")
	equal(game.phase, FlankMatch.PHASE_NONE)
	await open(preset("team_deathmatch"), 1)
	equal(game.add_player(1, "Twin"), &"repeated-id")
	equal([game.add_player(2, "Bo"), game.add_player(3, "Cy")], [&"", &"full"])
	equal([game.get_player(99), game.get_local_player(-1), game.get_score(9)], [null, null, 0])
	expect_error("player_scene")
	game.player_scene = null
	check(game.start() != &"")


func test_a_saved_match_goes_on_as_if_it_had_not_stopped():
	await open(preset("kill_confirmed"))
	world.step(300)
	var bytes := world.save_state()
	world.step(600)
	var expected := world.state_hash()
	equal(world.load_state(bytes), OK)
	world.step(600)
	equal(world.state_hash(), expected)


func test_a_level_that_no_server_could_host_is_not_saved():
	await frames(2)
	expect_error("in two rulesets")
	game.rulesets = [preset("horde"), preset("horde")]
	equal(game.save_level("user://test.level"), ERR_INVALID_DATA)
	expect_error("without a site")
	game.rulesets = [preset("hardpoint")]
	equal(game.save_level("user://test.level"), ERR_INVALID_DATA)


func test_a_part_without_its_match_says_so():
	expect_error("set its game")
	for path in ["prefabs/match/screens", "prefabs/match/goals", "hud/match/match_hud"]:
		var part: Node = load("res://addons/flank/%s.tscn" % path).instantiate()
		add_child(part)
		await frames(2)
		check(not part.can_process())
