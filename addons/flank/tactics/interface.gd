extends Node3D
## Every part of the tactics interface, and the keys that belong to no one part.

const Actions := preload("../prefabs/player/actions.gd")
const Bindings := preload("bindings.gd")
const Commander := preload("commander.gd")
const Speaker := preload("../sounds/speaker.gd")

@export var world: FlankWorld
@export var party: FlankParty
## Without it there are only orders that run at once.
@export var showdown: FlankShowdown
## Without it there is no quick save.
@export var saves: FlankSaves
## How fast all sound plays during a Showdown.
@export_range(0.1, 1, 0.01) var slow_sound := 0.55

var _fade: Tween

@onready var _commander: Commander = get_node_or_null(^"Commander")
@onready var _banner: Label = get_node_or_null(^"%Banner")
@onready var _toast: Label = get_node_or_null(^"%Toast")
@onready var _tint: CanvasItem = get_node_or_null(^"%Tint")


func _enter_tree() -> void:
	Bindings.install()
	if world == null or party == null:
		push_error("%s needs a world and a party. Set both in the inspector." % get_path())
		for part in get_children():
			part.free()
		process_mode = PROCESS_MODE_DISABLED
		return
	for part in find_children("*"):
		for property: StringName in [&"world", &"party", &"showdown"]:
			if part.get_script() != null and property in part:
				part.set(property, get(property))


func _ready() -> void:
	if _commander == null:
		return
	_commander.refused.connect(_complain)
	_commander.ordered.connect(func(_order: FlankOrder) -> void: Speaker.play($Ordered))
	party.order_ended.connect(_on_order_ended)
	if showdown != null:
		showdown.active_changed.connect(_on_active_changed)
	if saves != null:
		saves.saved.connect(func(event: FlankSaveEvent) -> void: notify("Saved: " + event.slot))
		saves.loaded.connect(func(event: FlankSaveEvent) -> void: notify("Loaded: " + event.slot))


func _exit_tree() -> void:
	if _tint != null and _tint.visible:
		AudioServer.playback_speed_scale = 1.0


func _process(_delta: float) -> void:
	var states := PackedStringArray()
	if showdown != null and showdown.is_watching:
		states.append("REPLAY   %s stop" % Actions.key_of(&"flank_review"))
	elif showdown != null and showdown.active:
		var counts := [
			showdown.get_orders().size(), showdown.max_orders, Actions.key_of(&"flank_trigger")
		]
		states.append("SHOWDOWN  %d / %d   %s fire" % counts)
	if party.is_paused:
		states.append("PAUSED")
	if _commander.sneaks:
		states.append("SNEAKING")
	_banner.text = "      ".join(states)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"flank_pause"):
		party.is_paused = not party.is_paused
	elif event.is_action_pressed(&"flank_pass_turn"):
		party.pass_turn()
	elif event.is_action_pressed(&"flank_quick_save") and saves != null:
		_report(saves.quick_save())
	elif event.is_action_pressed(&"flank_quick_load") and saves != null:
		_report(saves.quick_load())
	elif showdown != null:
		_work_showdown(event)


## Shows a message for a moment.
func notify(text: String) -> void:
	_toast.text = text
	if _fade != null:
		_fade.kill()
	_fade = create_tween().set_ignore_time_scale()
	(
		_fade
		. tween_property(_toast, ^"modulate:a", 0.0, 2.5)
		. from(1.0)
		. set_trans(Tween.TRANS_QUINT)
		. set_ease(Tween.EASE_IN)
	)


func _work_showdown(event: InputEvent) -> void:
	if event.is_action_pressed(&"flank_showdown") and not party.has_failed:
		showdown.active = not showdown.active
	elif event.is_action_pressed(&"flank_trigger") and showdown.active:
		party.is_paused = false
		showdown.trigger()
	elif event.is_action_pressed(&"flank_review") and showdown.is_watching:
		showdown.stop_watching()
	elif event.is_action_pressed(&"flank_review"):
		party.is_paused = false
		_complain(showdown.watch())


func _report(error: Error) -> void:
	if error != OK:
		_complain(saves.last_error)


func _complain(reason: String) -> void:
	if reason:
		notify(reason[0].to_upper() + reason.substr(1).replace("-", " "))
		Speaker.play($Refused)


func _on_order_ended(event: FlankOrderEvent) -> void:
	if event.reason != &"cancelled":
		_complain(event.reason)


func _on_active_changed(change: FlankShowdownChange) -> void:
	_tint.visible = change.active
	AudioServer.playback_speed_scale = slow_sound if change.active else 1.0
	if is_inside_tree() and $Slow.is_inside_tree():
		Speaker.play($Slow if change.active else $Quick)
