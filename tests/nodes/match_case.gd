extends "level_case.gd"
## Base of the tests of matches: an open floor with a spawn point at either end.

const PRESETS := "res://addons/flank/presets/%s.tres"

var game: FlankMatch


func _enter_tree():
	super()
	for side in [1, 2]:
		var point := FlankSpawnPoint.new()
		point.side = side
		point.position.z = 24.0 - 16.0 * side
		point.rotation.y = PI * (side - 1)
		add_child(point)
	var actor := FlankActor.new()
	for part in [FlankMotor.new(), FlankAimComponent.new(), FlankGear.new(), FlankWeapon.new()]:
		actor.add_child(part)
		part.owner = actor
	game = FlankMatch.new()
	game.auto_start = false
	game.player_scene = PackedScene.new()
	game.player_scene.pack(actor)
	actor.free()
	add_child(game)


func preset(title: String) -> FlankRuleset:
	return load(PRESETS % ("rulesets/" + title)).duplicate()


## Starts the first round, with bots in all seats but that of player 1.
func open(rules: FlankRuleset, seats := 2) -> void:
	await frames(2)
	rules.team_size = seats
	rules.setup_seconds = 0.0
	game.ruleset = rules
	equal([game.start(), game.begin()], [&"", &""])
	world.step(2)


func play_out(seconds := 240) -> void:
	for second in seconds:
		if game.phase != FlankMatch.PHASE_OVER:
			world.step(60)
