extends CanvasLayer
## Leads from the main menu through a match to its result, and back.

const Arena := preload("arena.gd")
const LoadoutScreen := preload("res://addons/flank/menus/loadout_screen.gd")
const Options := preload("res://addons/flank/menus/options.gd")
const Replays := preload("replays.gd")
const Stack := preload("res://addons/flank/menus/stack.gd")
const Words := preload("res://addons/flank/hud/match/words.gd")

## The last moment of a match stays on screen for this long.
const LINGER_SECONDS := 2.5

@export var arena: Arena

var game: FlankMatch

var _phase: int = FlankMatch.PHASE_NONE
var _linger := 0.0

@onready var stack: Stack = $Stack
@onready var _loadout: LoadoutScreen = %Loadout
@onready var _status: Label = %Status


## The pages and the scoreboards find the match here.
func _enter_tree() -> void:
	game = arena.get_node("Match")
	for page: Node in [%Modes, %Loadout]:
		page.set(&"game", game)


func _ready() -> void:
	await arena.ready
	_status.text = Options.notice
	(%PlayerName as LineEdit).text = arena.network.player_name
	(%Link as OptionButton).selected = arena.network.simulated_link
	stack.reset(null if arena.is_guest else %Main)


# It follows the phase and not its signal, so that joining late and taking over work alike.
func _process(delta: float) -> void:
	var phase := game.phase if not arena.replay.is_playing else FlankMatch.PHASE_PLAY
	if phase != _phase:
		_enter(phase)
	_linger -= delta
	if phase == FlankMatch.PHASE_OVER and _linger <= 0.0 and stack.top() == null:
		_show_result()
	var is_alone := arena.network.role == FlankNetwork.ROLE_OFFLINE
	get_tree().paused = is_alone and stack.top() != null and phase >= FlankMatch.PHASE_WARM_UP
	var plays := stack.top() == null and phase != FlankMatch.PHASE_NONE and get_window().has_focus()
	var wanted := Input.MOUSE_MODE_CAPTURED if plays else Input.MOUSE_MODE_VISIBLE
	if Input.mouse_mode != wanted:
		Input.mouse_mode = wanted


func _unhandled_input(event: InputEvent) -> void:
	if stack.top() == null and event.is_action_pressed(&"flank_menu"):
		get_viewport().set_input_as_handled()
		var player := game.get_local_player()
		var is_seated := player != null and player.team >= 0
		(%ChangeLoadout as Button).visible = is_seated
		(%Forfeit as Button).visible = is_seated and game.round_number > 0
		(%Spectate as Button).visible = player != null
		(%Spectate as Button).text = "Spectate" if is_seated else "Join a team"
		stack.push(%Pause)


func open(page: String) -> void:
	stack.push(stack.get_node(page))


func _enter(phase: int) -> void:
	var is_new := (
		_phase in [FlankMatch.PHASE_NONE, FlankMatch.PHASE_OVER]
		or phase == FlankMatch.PHASE_WARM_UP
	)
	_phase = phase
	_linger = LINGER_SECONDS
	if phase == FlankMatch.PHASE_NONE:
		return
	if is_new or phase == FlankMatch.PHASE_OVER:
		stack.reset()
	var rules := game.active_ruleset
	var picks_again := phase == FlankMatch.PHASE_BREAK and rules.has_operators
	if (is_new and phase < FlankMatch.PHASE_BREAK) or (picks_again and stack.top() == null):
		_choose_loadout(0)
	elif stack.top() == _loadout and arena.network.role != FlankNetwork.ROLE_OFFLINE:
		stack.back()


## Each of the people at this machine has their turn.
func _choose_loadout(seat: int) -> void:
	var player := game.get_local_player(seat)
	if player != null and player.team >= 0 and game.active_ruleset.loadouts:
		_loadout.seat = seat
		stack.push(_loadout)


func _show_result() -> void:
	var player := game.get_local_player() if game.local_players == 1 else null
	(%Verdict as Label).text = Words.verdict(game, game.winner, player)
	(%Verdict as Label).modulate = Options.team_color(game.winner)
	(%Reason as Label).text = Words.of(game.end_reason)
	for button: Button in [%Again, %Another]:
		button.visible = arena.decides()
	var is_alone := arena.network.role == FlankNetwork.ROLE_OFFLINE
	(%WatchReplay as Button).visible = is_alone and not Replays.paths().is_empty()
	stack.reset(%Result)


func _go_home(message := "") -> void:
	arena.leave()
	_status.text = message
	if arena.is_guest:
		arena.left.emit(message)
	else:
		stack.reset(%Main)


func _on_mode_chosen(ruleset: FlankRuleset, people: int) -> void:
	arena.play(ruleset, people)


func _on_loadout_closed() -> void:
	stack.back()
	_choose_loadout(_loadout.seat + 1)
	if stack.top() == null and arena.network.role == FlankNetwork.ROLE_OFFLINE:
		game.begin()


func _on_quick_pressed() -> void:
	arena.play(game.rulesets[0])


func _on_again_pressed() -> void:
	var rules := game.active_ruleset
	# After a replay was taken over, the match is not the one that was last started.
	if game.ruleset != null and game.ruleset.ruleset_name == rules.ruleset_name:
		rules = game.ruleset
	arena.play(rules, game.local_players)


func _on_replay_chosen(path: String) -> void:
	if not arena.watch(path if path else Replays.paths()[0]):
		_go_home("That replay cannot be played.")


func _on_forfeit_pressed() -> void:
	for seat in 4:
		var player := game.get_local_player(seat)
		if player != null:
			game.forfeit(player.id)
	stack.reset()


func _on_spectate_pressed() -> void:
	var player := game.get_local_player()
	game.change_team(
		player.id, FlankMatch.TEAM_SPECTATORS if player.team >= 0 else FlankMatch.TEAM_ANY
	)
	stack.reset()


func _on_host_pressed() -> void:
	var network := arena.network
	network.player_name = (%PlayerName as LineEdit).text
	network.bind_address = "*" if (%Audience as OptionButton).selected == 1 else "127.0.0.1"
	if network.role == FlankNetwork.ROLE_OFFLINE and network.host() != OK:
		_go_home("Cannot listen on port %d. Is another server running?" % network.port)


func _on_join_pressed() -> void:
	arena.network.player_name = (%PlayerName as LineEdit).text
	if arena.network.role == FlankNetwork.ROLE_OFFLINE:
		var has_begun := arena.network.join((%Address as LineEdit).text.strip_edges()) == OK
		_status.text = "Connecting..." if has_begun else "That address was not found."
		stack.reset(%Main)


func _on_link_selected(index: int) -> void:
	arena.network.simulated_link = index


func _on_session_ended(player: FlankPeerEvent) -> void:
	_go_home("Offline: %s." % player.message)


func _on_scene_chosen(path: String) -> void:
	get_tree().change_scene_to_file(path)
