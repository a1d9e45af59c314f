extends "res://tests/runner/case.gd"
## Base of the arena's tests. The arena is in the window itself, which is where input arrives.

const Options := preload("res://addons/flank/menus/options.gd")
const Replays := preload("res://scenes/arena/replays.gd")
const BUTTONS := {
	KEY_ENTER: JOY_BUTTON_A,
	KEY_ESCAPE: JOY_BUTTON_B,
	KEY_UP: JOY_BUTTON_DPAD_UP,
	KEY_DOWN: JOY_BUTTON_DPAD_DOWN,
	KEY_LEFT: JOY_BUTTON_DPAD_LEFT,
	KEY_RIGHT: JOY_BUTTON_DPAD_RIGHT,
}

var arena: Node
var game: FlankMatch
var menus: Node
## Whether `tap` presses the gamepad's button in place of a key.
var on_gamepad := false


func _enter_tree():
	Replays.folder = "user://test_replays"
	Options.path = "user://test_options.json"
	_clean()


func _exit_tree():
	if arena != null:
		arena.queue_free()
	_clean()


func _clean():
	for path in Replays.paths() + [Options.path, Options.path + ".damaged"]:
		DirAccess.remove_absolute(path)
	Options.load_file()


func open_arena() -> void:
	arena = load("res://scenes/arena/arena.tscn").instantiate()
	get_tree().root.add_child(arena)
	game = arena.game
	menus = arena.get_node("Menus")
	await frames(3)


## Goes past the menus, into a round.
func play(title: String, people := 1, seats := 2) -> void:
	await open_arena()
	var rules: FlankRuleset = (
		load("res://addons/flank/presets/rulesets/%s.tres" % title).duplicate()
	)
	rules.team_size = seats
	rules.setup_seconds = 0.0
	rules.bot_skill = FlankRuleset.SKILL_EASY
	# The arena draws each match's seed. The tests hold for any, and a fixed one lets a failure repeat.
	seed(OS.get_environment("FLANK_ARENA_SEED").to_int())
	arena.play(rules, people)
	randomize()
	await frames(3)
	for seat in people:
		await tap(KEY_ESCAPE)
	await frames(5)
	equal(game.phase, FlankMatch.PHASE_PLAY)


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	await frames(2)


func set_key(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = is_down
	await send(event)


func set_button(button: JoyButton, is_down: bool, device := 0) -> void:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	event.pressed = is_down
	event.device = device
	await send(event)


func set_axis(axis: JoyAxis, value: float, device := 0) -> void:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = value
	event.device = device
	await send(event)


func tap(key: Key, button: JoyButton = BUTTONS.get(key, JOY_BUTTON_INVALID)) -> void:
	for is_down in [true, false]:
		if on_gamepad:
			await set_button(button, is_down)
		else:
			await set_key(key, is_down)


## Walks backward for a moment, with a gamepad's stick or with -1 the keyboard.
func back_away(device: int) -> void:
	for is_down in [true, false]:
		if device >= 0:
			await set_axis(JOY_AXIS_LEFT_Y, float(is_down), device)
		else:
			await set_key(KEY_S, is_down)
		await frames(15)


## Moves the focus down to the button with this text, and presses it.
func choose(text: String) -> void:
	for step in 16:
		if arena.get_viewport().gui_get_focus_owner().get(&"text") == text:
			await tap(KEY_ENTER)
			return
		await tap(KEY_DOWN)
	check(false, "the focus never came to %s" % text)


func page() -> String:
	return menus.stack.top().name if menus.stack.top() else ""
