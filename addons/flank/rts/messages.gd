extends VBoxContainer
## Says what has happened, and in a banner why the match stands still or how it ended.

const Commander := preload("commander.gd")
const Parts := preload("parts.gd")
const REASONS: Dictionary[StringName, String] = {
	&"too-costly": "You cannot pay for that.",
	&"no-supply": "You need more supply.",
	&"locked": "You lack what that needs.",
	&"known": "That is researched already.",
	&"queue-full": "The queue is full.",
	&"no-room": "There is no room to build there.",
	&"no-target": "The target is gone.",
	&"unable": "None of them can do that.",
}
const WAITS: Dictionary[int, String] = {
	FlankLockstep.STATUS_PAUSED: "Paused by %s",
	FlankLockstep.STATUS_STALLED: "Waiting for %s",
	FlankLockstep.STATUS_HEALING: "Bringing %s back in step",
}

@export var commander: Commander
@export var banner: Label

var _farewell := ""

@onready var _lockstep := commander.view.find_lockstep()


func _ready() -> void:
	commander.refused.connect(_refuse)
	_lockstep.match_started.connect(Parts.clear.bind(self).unbind(1))
	for source: Signal in [
		_lockstep.order_refused,
		_lockstep.attacked,
		_lockstep.researched,
		_lockstep.player_defeated,
		_lockstep.announced,
		_lockstep.player_joined,
		_lockstep.player_left,
		_lockstep.peer_refused,
		_lockstep.desynced,
		_lockstep.session_ended,
	]:
		source.connect(_on_event.bind(source.get_name()))


func _process(_delta: float) -> void:
	var side := _lockstep.get_side(_lockstep.local_player)
	banner.text = ""
	if side != null and (side.is_defeated or _lockstep.is_over):
		banner.text = "Victory" if side.team == _lockstep.winning_team else "Defeat"
	elif _lockstep.is_over:
		var team := _lockstep.winning_team
		banner.text = "Team %d has won" % (team + 1) if team >= 0 else "Nobody has won"
	elif _lockstep.status == FlankLockstep.STATUS_CLOSED:
		banner.text = "The match is over: " + _farewell
	elif _lockstep.status in WAITS and _lockstep.replay_span.y == 0:
		banner.text = (
			WAITS[_lockstep.status] % Parts.player_name(_lockstep.awaited_player, _lockstep)
		)


## Adds a line, which fades.
func say(text: String) -> void:
	for old: Label in get_children():
		if old.text == text or old.get_index() < get_child_count() - 4:
			old.free()
	var line := Parts.label(self, text)
	line.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	var fade := line.create_tween()
	fade.tween_property(line, ^"modulate:a", 0.0, 1.0).set_delay(4.0 + text.length() * 0.05)
	fade.tween_callback(line.queue_free)


func _refuse(reason: StringName) -> void:
	say(REASONS.get(reason, "That order was refused: %s." % reason))


func _on_event(event: FlankBattleEvent, what: StringName) -> void:
	var is_own := event.player == _lockstep.viewing_player
	match what:
		&"order_refused" when event.player == _lockstep.local_player:
			_refuse(event.text)
		&"attacked" when is_own:
			say("%s under attack." % Parts.title(event.subject, _lockstep))
		&"researched" when is_own:
			say("%s is researched." % Parts.title(event.subject, _lockstep))
		&"player_defeated":
			say("%s has lost." % Parts.player_name(event.player, _lockstep))
		&"player_joined":
			say("%s has joined." % event.text)
		&"announced", &"player_left", &"peer_refused", &"desynced":
			say(event.text)
		&"session_ended":
			_farewell = event.text
