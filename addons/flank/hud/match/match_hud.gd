extends CanvasLayer
## The parts of a match's HUD, for one of the people at this machine.

const Needs := preload("../../prefabs/match/needs.gd")

@export var game: FlankMatch
@export var world: FlankWorld
@export_range(0, 3) var seat := 0


func _enter_tree() -> void:
	%Minimap.set(&"world", world)
	%Captions.set(&"world", world)


func _ready() -> void:
	Needs.check(self, [&"game", &"world"])


func _process(_delta: float) -> void:
	var is_covered := get_tree().has_group(&"flank_open_menus")
	visible = game.phase != FlankMatch.PHASE_NONE and not is_covered
	var player := game.get_local_player(seat)
	var actor := player.actor if player != null and game.active_ruleset.is_night else null
	(%Light as Control).visible = actor != null and actor.is_alive()
	$Light/Gauge.set(&"actor", actor)
	if not visible:
		(%Scoreboard as Control).hide()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PAUSED and get_tree().has_group(&"flank_open_menus"):
		hide()


func _unhandled_input(event: InputEvent) -> void:
	if visible and event.is_action(&"flank_scoreboard") and not event.is_echo():
		(%Scoreboard as Control).visible = event.is_pressed()
