extends Node3D
## The RTS demo's menu. Behind it, three computers play.

const Autoplay := preload("autoplay.gd")
const Muster := preload("muster.gd")
const SKIRMISH := preload("skirmish.tres")
const FACTIONS: Dictionary[StringName, String] = {
	&"wardens": "Armor, archers and towers. They can also win by holding a beacon.",
	&"brood": "Cheap, fast swarms that heal. They have no towers.",
	&"foundry": "A few costly machines that fire on the move, or blast whole crowds.",
}
const MAPS: Array[String] = ["River", "Pass", "Plain"]

## The lobby whose match this is, if any. It then has the menu, and the players.
var lobby: FlankLobby
var replay_path := "user://replays/last.replay"

var _scenery: Node

@onready var lockstep: FlankLockstep = %Match
@onready var _menu: Control = %Menu
@onready var _faction: OptionButton = %Faction
@onready var _note: Label = %Note


func _ready() -> void:
	($Match/View as FlankBattleView).draws_terrain = false
	lockstep.match_started.connect(_on_match_started)
	lockstep.match_ended.connect(_keep_replay.unbind(1))
	lockstep.session_ended.connect(_on_session_ended)
	_faction.item_selected.connect(_describe_faction.unbind(1))
	_describe_faction()
	if lobby != null:
		_menu.hide()
		add_child(Muster.new(lobby, lockstep, SKIRMISH.duplicate(), FACTIONS.keys()))
		return
	open_menu()
	if "--battle" in OS.get_cmdline_user_args():
		add_child(Autoplay.new())


func _process(_delta: float) -> void:
	var is_waiting := lockstep.status == FlankLockstep.STATUS_WAITING
	(%Begin as Button).visible = is_waiting and lockstep.local_player == 0
	(%Help as Label).visible = not _menu.visible
	($Match/Interface as CanvasLayer).visible = not _menu.visible
	if lockstep.map_name in MAPS and (_scenery == null or _scenery.name != lockstep.map_name):
		if _scenery != null:
			_scenery.queue_free()
		var scene: PackedScene = load(
			"res://scenes/battle/maps/%s.tscn" % lockstep.map_name.to_lower()
		)
		_scenery = scene.instantiate()
		add_child(_scenery)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"showcase_menu") and not _menu.visible:
		_keep_replay()
		if lobby == null:
			open_menu()


func open_menu() -> void:
	_menu.show()
	lockstep.start_local(skirmish_of(0, 3))
	lockstep.step(2500)
	lockstep.speed = 1.0
	(%Skirmish as Button).grab_focus()


## The chosen faction comes first, and the others follow in turn.
func skirmish_of(people: int, players: int) -> FlankBattleSetup:
	var setup: FlankBattleSetup = SKIRMISH.duplicate()
	var sides: Array[FlankBattlePlayer] = []
	for i in players:
		sides.append(FlankBattlePlayer.new())
		sides[i].faction = FACTIONS.keys()[(_faction.selected + i) % FACTIONS.size()]
		if i >= people:
			sides[i].control = FlankBattlePlayer.CONTROL_COMPUTER
	setup.players = sides
	setup.random_seed = randi()
	return setup


func skirmish() -> void:
	_enter(lockstep.start_local(skirmish_of(1, _player_count())))


func defend() -> void:
	_enter(lockstep.start_local(preload("defence.tres")))


func clash() -> void:
	_enter(lockstep.start_local(preload("clash.tres")))


## Before a first match, it is that of the computers behind the menu.
func watch_replay() -> void:
	if not FileAccess.file_exists(replay_path):
		lockstep.step(10_000)
		lockstep.save_replay(replay_path)
	_enter(lockstep.open_replay(replay_path))


## Every rival is a person.
func host() -> void:
	lockstep.setup = skirmish_of(_player_count(), _player_count())
	lockstep.bind_address = "*" if (%Open as CheckBox).button_pressed else "127.0.0.1"
	lockstep.player_name = "Host"
	_enter(lockstep.host())


func join(role: int) -> void:
	lockstep.player_name = "Guest"
	_enter(lockstep.join((%Address as LineEdit).text.strip_edges(), role))


func _player_count() -> int:
	return (%Rivals as OptionButton).selected + 2


func _enter(outcome: Error) -> void:
	_menu.visible = outcome != OK
	if outcome != OK:
		_note.text = "That did not work: %s." % error_string(outcome).to_lower()


func _keep_replay() -> void:
	if not _menu.visible and lockstep.tick > 0 and lockstep.replay_span.y == 0:
		lockstep.save_replay(replay_path)


func _describe_faction() -> void:
	_note.text = FACTIONS.values()[_faction.selected]


func _on_match_started(_event: FlankBattleEvent) -> void:
	var is_vast := lockstep.map_name == "Plain"
	$Match/Camera.set(&"distance", 110.0 if is_vast else 34.0)
	if is_vast:
		$Match/Camera.set(&"pivot", Vector3(122, 0, 100))


func _on_session_ended(event: FlankBattleEvent) -> void:
	if lockstep.tick == 0 and lobby != null:
		lobby.end_match()
	elif lockstep.tick == 0:
		_note.text = "No match: %s." % event.text
		open_menu()


func _on_back_pressed() -> void:
	get_tree().change_scene_to_file("res://scenes/launcher/launcher.tscn")
