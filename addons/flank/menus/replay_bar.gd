extends CanvasLayer
## The controls of a FlankReplay, and its timeline. It adds the actions that the project lacks.

## The viewer wants to play on from here.
signal take_over_asked

const Needs := preload("../prefabs/match/needs.gd")
const Actions := preload("../prefabs/player/actions.gd")
const Words := preload("../hud/match/words.gd")

const KEYS: Dictionary[StringName, Array] = {
	&"flank_replay_pause": [KEY_P, JOY_BUTTON_X],
	&"flank_replay_back": [KEY_LEFT, JOY_BUTTON_DPAD_LEFT],
	&"flank_replay_ahead": [KEY_RIGHT, JOY_BUTTON_DPAD_RIGHT],
	&"flank_replay_slower": [KEY_DOWN, JOY_BUTTON_DPAD_DOWN],
	&"flank_replay_faster": [KEY_UP, JOY_BUTTON_DPAD_UP],
	&"flank_replay_take_over": [KEY_ENTER, JOY_BUTTON_Y],
}
const SKIP_SECONDS := 10.0

@export var replay: FlankReplay


func _ready() -> void:
	if not Needs.check(self, [&"replay"]):
		return
	for action in KEYS:
		Actions.add(action, KEYS[action][0], KEYS[action][1])


func _process(_delta: float) -> void:
	visible = replay.is_playing and not get_tree().has_group(&"flank_open_menus")
	if not visible:
		return
	var pace := (
		tr("Paused") if replay.paused else "%sx" % String.num(replay.speed, 2).trim_suffix(".0")
	)
	var times := [Words.clock(replay.position), Words.clock(replay.length), pace]
	(%Time as Label).text = "%s / %s    %s" % times
	(%Timeline as ProgressBar).value = replay.position / maxf(replay.length, 0.01)
	var keys := KEYS.keys().map(Actions.key_of)
	var note := tr("%s Pause   %s %s Seek   %s %s Speed   %s Take over") % keys
	if replay.parted_at >= 0.0:
		note += "\n" + tr("It differed from the recording by %s.") % Words.clock(replay.parted_at)
	elif replay.has_other_rules:
		note += "\n" + tr("Recorded under other rules.")
	elif replay.is_playing and not replay.can_take_over:
		note += "\n" + tr("Recorded by a guest, so it cannot be taken over.")
	(%Note as Label).text = note


func _unhandled_input(event: InputEvent) -> void:
	if not visible:
		return
	match KEYS.keys().find_custom(event.is_action_pressed):
		0:
			replay.paused = not replay.paused
		1:
			replay.seek(replay.position - SKIP_SECONDS)
		2:
			replay.seek(replay.position + SKIP_SECONDS)
		3:
			replay.speed = maxf(replay.speed / 2.0, 0.125)
		4:
			replay.speed = minf(replay.speed * 2.0, 8.0)
		5:
			take_over_asked.emit()
