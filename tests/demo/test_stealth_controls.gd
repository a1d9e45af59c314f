extends "res://tests/nodes/gear_case.gd"
## The spy and guard prefabs, played by their keys.

const WhyView := preload("res://addons/flank/hud/stealth/why_view.gd")

var player: FlankActor
var sentry: FlankActor
var screen: Control


func _ready():
	world.auto_step = true
	sentry = load("res://addons/flank/prefabs/guard.tscn").instantiate()
	sentry.get_node("Guard").holds_post = true
	sentry.get_node("Character").rests_unseen = false
	add_child(sentry)
	player = with(
		load("res://addons/flank/prefabs/spy.tscn").instantiate(), {position = Vector3(0, 0, 1.3)}
	)
	screen = player.get_node("Infiltrator/StealthHud/Screen")


func test_one_key_takes_down_drags_and_hides_and_the_ragdoll_comes_along():
	var chest := with(FlankHidingPlace.new(), {position = Vector3(0, 0, 7)})
	var prompts := []
	for seconds in [3.0, 0.2]:
		await frames(15)
		prompts.append(screen.get_node("Prompt").text)
		await tap(&"flank_interact", seconds)
	Input.action_press(&"flank_back")
	await frames(150)
	Input.action_release(&"flank_back")
	await frames(15)
	prompts.append(screen.get_node("Prompt").text)
	var torso: Node3D = sentry.find_children("Chest", "PhysicalBone3D", true, false)[0]
	near(torso.global_position, sentry.global_position, 1.0)
	check(sentry.position.z > 4.0)
	await tap(&"flank_interact", 0.2)
	equal(prompts, ["[X]  Take down      [K]  Kill", "[X]  Drag the body", "[X]  Hide the body"])
	equal(chest.body_count, 1)


func test_the_indicator_points_at_the_watcher_and_the_why_view_has_his_reason():
	lamp(Vector3(0, 3, -8))
	player.teleport(Vector3(0, 0, -8))
	player.look_angles = Vector2(-90, 0)
	await frames(50)
	var arc: Vector3 = screen.get_node("Suspicion").arcs[0]
	near(arc.x, PI / 2.0, 0.4, "to the right")
	near(arc.y, sentry.get_node("Perception").suspicion, 0.02)
	check("sight: enemy" in WhyView.explain(sentry.get_node("Perception")))
	equal(screen.get_node("%Light").label.text, "IN THE LIGHT")


func test_a_coin_is_chosen_first_and_turns_the_guard():
	lamp(Vector3(50, 3, 0))
	player.teleport(Vector3(0, 0, 6))
	player.look_angles = Vector2(-45, -25)
	await frames(2)
	await tap(&"flank_gadget", 2.0)
	equal(sentry.get_node("Guard").duty, FlankGuard.DUTY_INVESTIGATE)
	await tap(&"flank_next_gadget", 0.2)
	check("Emp" in screen.get_node("%Gadget").text)
