extends FlankBarks
## Has a level's guards, enemies and companions call out what they do, with subtitles.
##
## A companion's cue begins with `ally_`. Connect signals of your own to `cue`.

const Needs := preload("../match/needs.gd")
const Parts := preload("../player/parts.gd")
const Speaker := preload("../../sounds/speaker.gd")

const TACTICS: Dictionary[int, StringName] = {
	FlankCombatant.TACTIC_FLANK: &"flanking",
	FlankCombatant.TACTIC_THROW: &"throwing",
	FlankCombatant.TACTIC_EVADE: &"grenade",
	FlankCombatant.TACTIC_RETREAT: &"retreating",
	FlankCombatant.TACTIC_REVIVE: &"reviving",
	FlankCombatant.TACTIC_SUPPRESS: &"suppressing",
}
## For each level of awareness that a watcher rises to.
const ALERTS: Array[StringName] = [&"", &"curious", &"searching", &"spotted"]

@export var operation: FlankOperation
## How far from the camera a call is heard.
@export_range(1, 100, 1, "suffix:m") var reach := 35.0

var _seconds_left := 0.0
## The fighters who are in a fight, by their ids.
var _fighting: Dictionary[int, bool] = {}

@onready var _subtitle: Label = %Subtitle
@onready var _voice: AudioStreamPlayer3D = $Voice


func _ready() -> void:
	if not Needs.check(self, [&"operation"]):
		return
	barked.connect(_on_barked)
	operation.line_said.connect(_on_line_said)
	get_tree().node_added.connect(_listen)
	for node in _level().find_children("*", "", true, false):
		_listen(node)


func _process(delta: float) -> void:
	_seconds_left -= delta
	_subtitle.modulate.a = clampf(_seconds_left * 4.0, 0.0, 1.0)


## Has an actor call something out, if they are alive and near enough to be heard.
func cue(actor: FlankActor, what: StringName) -> bool:
	var camera := get_viewport().get_camera_3d()
	if actor == null or not actor.is_alive() or camera == null or operation.is_in_cutscene:
		return false
	var is_near := camera.global_position.distance_to(actor.global_position) <= reach
	return is_near and say(actor, "ally_" + what if actor.team == operation.team else what)


func _level() -> Node:
	return owner if owner != null else get_parent()


func _listen(node: Node) -> void:
	if not (node is FlankCombatant or node is FlankPerception or node is FlankWorld):
		return
	if not _level().is_ancestor_of(node) or node.has_meta(&"_has_voice"):
		return
	node.set_meta(&"_has_voice", true)
	var actor := Parts.actor_of(node)
	if node is FlankWorld:
		node.connect(&"body_found", _on_body_found)
	elif Parts.find(actor, "FlankMotor") == null or Parts.find(actor, "FlankWeapon") == null:
		# Turrets, cameras and dogs have no words.
		return
	elif node is FlankPerception:
		node.connect(&"awareness_changed", _on_awareness_changed.bind(actor))
	else:
		node.connect(&"tactic_changed", _on_tactic_changed.bind(node))
		actor.tree_exited.connect(_forget.bind(actor.get_instance_id()))
		if actor.has_signal(&"ordered"):
			actor.connect(&"ordered", func(order: StringName) -> void: cue(actor, order))


func _forget(id: int) -> void:
	_fighting.erase(id)


func _on_body_found(incident: FlankIncident) -> void:
	cue(incident.other as FlankActor, &"body_found")


func _on_awareness_changed(change: FlankAwarenessChange, actor: FlankActor) -> void:
	if change.awareness > change.previous_awareness:
		cue(actor, ALERTS[change.awareness])
	elif change.awareness == FlankPerception.AWARENESS_CALM:
		cue(actor, &"gave_up")


func _on_tactic_changed(change: FlankStateChange, fighter: FlankCombatant) -> void:
	if change.actor == null:
		return
	var id := change.actor.get_instance_id()
	var fights := change.state > FlankCombatant.TACTIC_FOLLOW
	var fought: bool = _fighting.get(id, false)
	_fighting[id] = fights
	if change.state in TACTICS:
		cue(change.actor, TACTICS[change.state])
	elif fighter.reason == FlankCombatant.REASON_RELOADING:
		cue(change.actor, &"reloading")
	elif fights != fought:
		cue(change.actor, &"spotted" if fights else &"gave_up")


func _on_line_said(line: FlankLine) -> void:
	hush(line.seconds)
	_seconds_left = 0.0


func _on_barked(bark: FlankBarkEvent) -> void:
	var is_ally := bark.speaker != null and bark.speaker.team == operation.team
	_subtitle.text = "%s: %s" % [tr(bark.speaker.name if is_ally else &"Enemy"), tr(bark.text)]
	_subtitle.self_modulate = Color(0.7, 0.9, 1.0) if is_ally else Color(1.0, 0.75, 0.65)
	_seconds_left = bark.seconds
	if bark.sound != null and bark.speaker != null:
		_voice.global_position = bark.speaker.global_position + Vector3.UP * 1.6
		_voice.pitch_scale = 0.85 + bark.speaker.name.hash() % 30 / 100.0
		Speaker.play(_voice, bark.sound)
