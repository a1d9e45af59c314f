extends CanvasLayer
## A campaign's menu, its loading screen, the lines that it shows in a mission, and its summary.

## The menu's Back button was pressed.
signal closed

const Actions := preload("../../prefabs/player/actions.gd")
const LobbyScreen := preload("../../lobby/screen.gd")
const Needs := preload("../../prefabs/match/needs.gd")
const Report := preload("../mission/report.gd")
const Menu := preload("menu.gd")

@export var campaign: FlankCampaign
## The heading of the menu.
@export var title := "Campaign"
## With a lobby, the menu offers to find friends on Steam or the local network.
@export var lobby: FlankLobby

var _lobby_screen: LobbyScreen

@onready var menu: Menu = %Menu


func _ready() -> void:
	if not Needs.check(self, [&"campaign"]):
		return
	Actions.add(&"flank_continue", KEY_ENTER)
	Actions.add(&"flank_take_advice", KEY_TAB)
	menu.setup(campaign, title)
	(%Back as Button).visible = closed.has_connections()
	(%Back as Button).pressed.connect(closed.emit)
	(%Leave as Button).pressed.connect(leave)
	(%Disconnect as Button).pressed.connect(leave)
	(%Friends as Button).visible = lobby != null
	(%Friends as Button).pressed.connect(show_lobby)
	if lobby != null:
		lobby.entered.connect(show_lobby.unbind(1))
		lobby.match_started.connect(_on_match_started.unbind(1))
		if not FlankSteam.pending_invite.is_empty():
			show_lobby.call_deferred()
	campaign.loading_started.connect(_on_loading_started)


func _process(_delta: float) -> void:
	var operation := campaign.operation
	var is_playing := operation != null and not campaign.is_loading
	%Loading.visible = campaign.is_loading
	%Progress.value = campaign.loading_progress
	var is_in_lobby := _lobby_screen != null and _lobby_screen.visible
	menu.visible = operation == null and not campaign.is_loading and not is_in_lobby
	%Leave.visible = is_playing and Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
	%Clock.text = _clock(operation) if is_playing else ""
	%Prompt.text = _prompt() if _is_between_missions() else ""


func _unhandled_input(event: InputEvent) -> void:
	if not campaign.can_decide or not _is_between_missions():
		return
	var pad := event as InputEventJoypadButton
	var button := pad.button_index if pad != null and pad.pressed else JOY_BUTTON_INVALID
	if event.is_action_pressed(&"flank_continue") or button == JOY_BUTTON_A:
		campaign.advance()
	elif event.is_action_pressed(&"flank_take_advice") or button == JOY_BUTTON_Y:
		campaign.difficulty = campaign.suggested_difficulty


## Ends this player's part in the run, and for the host everyone's.
func leave() -> void:
	campaign.leave()
	if lobby != null and lobby.match_peer != null:
		lobby.end_match()


## The lobby's screen opens Steam, so it is made only when it is wanted.
func show_lobby() -> void:
	if _lobby_screen == null:
		var path := (LobbyScreen as GDScript).resource_path.get_basename() + ".tscn"
		_lobby_screen = (load(path) as PackedScene).instantiate()
		_lobby_screen.lobby = lobby
		_lobby_screen.closed.connect(_lobby_screen.queue_free)
		add_child(_lobby_screen)


## The host goes on with the story, or begins it.
func _on_match_started() -> void:
	if campaign.can_decide and campaign.mission == null:
		menu.play()


func _is_between_missions() -> bool:
	var operation := campaign.operation
	if operation == null or campaign.is_loading:
		return false
	var has_fallen := operation.is_endurance and operation.status == FlankObjective.STATUS_FAILED
	return has_fallen or operation.status == FlankObjective.STATUS_DONE


func _clock(operation: FlankOperation) -> String:
	if operation.is_endurance:
		return tr("Wave %d") % operation.get_report().waves
	if campaign.mode == FlankCampaign.MODE_STORY:
		return ""
	return Report.clock(campaign.seconds_left if campaign.seconds_left >= 0.0 else campaign.seconds)


func _prompt() -> String:
	if not campaign.can_decide:
		return tr("Waiting for the host")
	var next := campaign.next_mission
	var key := Actions.key_of(&"flank_continue")
	if next == null:
		return tr("%s  Finish") % key
	var text := tr("%s  Go on to %s") % [key, Menu.title_of(next)]
	var advice := campaign.suggested_difficulty
	if advice != null and advice != campaign.difficulty:
		var other := Actions.key_of(&"flank_take_advice")
		text += (
			"\n"
			+ tr("%s  Change to %s, which may suit you better") % [other, Menu.title_of(advice)]
		)
	return text


func _on_loading_started(event: FlankCampaignEvent) -> void:
	%Mission.text = Menu.title_of(event.mission)
	%Briefing.text = tr(event.mission.briefing)
	%Modifiers.text = "      ".join(campaign.get_drawn_modifiers().map(Menu.title_of))
