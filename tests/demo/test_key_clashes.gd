extends "res://tests/runner/case.gd"
## No key or button does two things at once, in any prefab or demo.

const PREFABS := "res://addons/flank/prefabs"
const MatchBindings := preload("res://addons/flank/menus/bindings.gd")
const DEMOS := [
	"range/range",
	"own_controller/yard",
	"mansion/mansion",
	"depot/depot",
	"house/house",
	"battle/battle"
]
## The gamepad has too few buttons. One of these takes a tap or a hold, and one works where it can.
const SHARED := [["flank_fire_mode", "flank_reward"], ["flank_interact", "flank_reload"]]

var _before := {}


func _enter_tree():
	for action in _actions():
		_before[action] = InputMap.action_get_events(action)


func _exit_tree():
	_forget_actions()
	for action in _before:
		InputMap.add_action(action)
		_before[action].map(func(event): InputMap.action_add_event(action, event))


func _actions() -> Array:
	var is_ours := func(action): return action.get_slice("_", 0) in ["flank", "showcase"]
	return InputMap.get_actions().filter(is_ours)


func _forget_actions() -> void:
	_actions().map(InputMap.erase_action)


func _clashes() -> Array:
	var users := {}
	for action in _actions():
		for event in InputMap.action_get_events(action):
			var is_pad := MatchBindings.is_of_gamepad(event)
			var name := event.as_text().trim_suffix(" (Physical)").trim_suffix(" - Physical")
			users.get_or_add([is_pad, name], []).append(String(action))
	var clashes := []
	for input in users:
		users[input].sort()
		if users[input].size() > 1 and not (input[0] and users[input] in SHARED):
			clashes.append("%s: %s" % [input[1], users[input]])
	return clashes


func _clashes_in(path: String, prepare := func(): pass) -> Array:
	_forget_actions()
	prepare.call()
	var scene: Node = load(path).instantiate()
	add_child(scene)
	await frames(2)
	var clashes := _clashes()
	scene.free()
	return clashes


func test_no_prefab_has_a_clash():
	expect_warning("make it a child of a FlankActor")
	expect_warning("The guard has no route")
	var controlled := 0
	for file in DirAccess.get_files_at(PREFABS):
		if file.ends_with(".tscn"):
			equal(await _clashes_in(PREFABS.path_join(file)), [], file)
			controlled += int(not _actions().is_empty())
	check(controlled >= 4)


func test_a_fighter_has_none_with_the_actions_of_a_match():
	equal(await _clashes_in(PREFABS + "/fighter.tscn", MatchBindings.add_missing), [])


func test_no_demo_has_a_clash():
	for demo in DEMOS:
		equal(await _clashes_in("res://scenes/%s.tscn" % demo), [], demo)


func test_a_planted_clash_is_found():
	var plant := func(): MatchBindings.Actions.add(&"flank_mark", KEY_N, JOY_BUTTON_GUIDE)
	var clashes := await _clashes_in(PREFABS + "/spy.tscn", plant)
	equal(clashes, ['N: ["flank_mark", "flank_next_gadget"]'])
