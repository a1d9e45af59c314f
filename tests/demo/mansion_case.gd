extends "res://tests/runner/case.gd"
## Base of the play-throughs of the mansion. It moves, looks and acts as a player's controls do.

const MANSION := preload("res://scenes/mansion/mansion.tscn")

var level: Node3D
var world: FlankWorld
var player: FlankActor
var kit: FlankInfiltrator
var alarms: Array
## The highest awareness that any watcher has had, and each rise, for the report of a failure.
var worst := 0
var rises := []


func open() -> void:
	level = MANSION.instantiate()
	world = level.get_node("World")
	world.auto_step = false
	player = level.get_node("Player")
	player.get_node("Input").free()
	kit = player.get_node("Infiltrator")
	add_child(level)
	alarms = record(world.alarm_raised)
	for senses in level.find_children("*", "FlankPerception"):
		senses.awareness_changed.connect(_on_awareness_changed.bind(senses))
	await frames(1)
	await wait(0.5)


func guard(called: String) -> FlankActor:
	return level.get_node("People/Guards/" + called)


func wait(seconds: float) -> void:
	world.step(roundi(seconds * 60.0))
	await frames(1)


func until(condition: Callable, what: String) -> void:
	for i in 360:
		if condition.call():
			return
		await wait(0.25)
	check(false, "waited in vain for " + what)


## Goes straight to each `Vector2(x, z)` in turn.
func go(places: Array) -> void:
	for place: Vector2 in places:
		var goal := Vector3(place.x, 0, place.y)
		for i in 600:
			var gap := (goal - player.simulated_position) * Vector3(1, 0, 1)
			if gap.length() < 0.3:
				break
			player.aim_at(player.eye_transform.origin + gap)
			player.move_input = Vector2(0, -1)
			world.step(3)
		player.move_input = Vector2.ZERO
		near(player.simulated_position, goal, 0.4)
		await wait(0.1)


func act(request: Callable, seconds: float) -> void:
	var refusals := record(player.refused)
	request.call()
	await wait(seconds)
	equal(refusals, [], str(request))


func shoot_lamp(called: String) -> void:
	var lamp: Node3D = level.get_node("Estate/Lamps/" + called)
	await wait(0.5)
	player.aim_at(lamp.global_position)
	await wait(0.5)
	player.aim_at(lamp.global_position)
	player.weapon.pull_trigger()
	player.weapon.release_trigger()
	await wait(0.5)
	check(not lamp.visible, called + " is out")


func _on_awareness_changed(change: FlankAwarenessChange, senses: FlankPerception) -> void:
	worst = maxi(worst, change.awareness)
	if change.awareness > change.previous_awareness:
		var labels := senses.get_causes().map(func(cause): return cause.label)
		rises.append([change.actor.name, change.awareness, labels, player.simulated_position])
