extends Node
## Shows a player their death again, over the killer's shoulder, with a ghost for each of the two.
##
## It needs a FlankReplay that is recording, and a screen that is not shared. The spectator's camera
## follows `watched` while that is not null.

const Character := preload("../character/character.gd")

@export var game: FlankMatch
@export var replay: FlankReplay
## Its root is a FlankGhost. Give it one with your own character.
@export var ghost_scene: PackedScene = preload("../ghost.tscn")
## How much it shows from before the death. With 0 it is off.
@export_range(0, 10, 0.1, "suffix:s") var lead_seconds := 1.5
## How much it shows from after the death, which is also how long it waits.
@export_range(0.1, 5, 0.1, "suffix:s") var tail_seconds := 0.5

## The killer's ghost, while it plays.
var watched: FlankActor

var _ghosts: Array[FlankGhost] = []
var _hidden: Array[Node3D] = []
var _killer := 0
var _wait := 0.0

@onready var _title: Label = $Title


func _ready() -> void:
	if game != null:
		game.player_killed.connect(_on_player_killed)


func _process(delta: float) -> void:
	var me := game.get_local_player() if _killer != 0 or watched != null else null
	if me == null or me.actor == null or me.actor.is_alive():
		stop()
		return
	_wait -= delta
	if _killer != 0 and _wait <= 0.0:
		_play(game.get_player(_killer), me)


func _exit_tree() -> void:
	stop()


## Ends it, or calls off one that is about to begin.
func stop() -> void:
	_killer = 0
	watched = null
	_title.hide()
	for ghost in _ghosts:
		ghost.close()
		ghost.queue_free()
	_ghosts.clear()
	for index in _hidden.size():
		if is_instance_valid(_hidden[index]):
			_hidden[index].show()
	_hidden.clear()


func _play(killer: FlankMatchPlayer, me: FlankMatchPlayer) -> void:
	stop()
	if killer == null or killer.actor == null or not replay.is_recording:
		return
	var ghost := _add_ghost(killer.actor)
	if ghost.length == 0.0:
		stop()
		return
	_add_ghost(me.actor)
	ghost.finished.connect(stop)
	watched = ghost.actor
	_title.text = tr("Killed by %s") % killer.player_name
	_title.show()
	# The players are in the present, where they would be seen twice.
	for player in game.get_players():
		if player.actor != null:
			_hide_visuals(player.actor)


## Hides its body, its torch and its shots. Flank's own nodes and cameras draw nothing.
func _hide_visuals(actor: FlankActor) -> void:
	for child in actor.get_children():
		var visual := child as Node3D
		if visual == null or visual is Camera3D or visual.get_class().begins_with("Flank"):
			continue
		if visual.visible:
			visual.hide()
			_hidden.append(visual)


func _add_ghost(actor: FlankActor) -> FlankGhost:
	var ghost: FlankGhost = ghost_scene.instantiate()
	ghost.actor.team = actor.team
	var own := actor.get_node_or_null("Character") as Character
	var copy := ghost.actor.get_node_or_null("Character") as Character
	if own != null and copy != null:
		copy.team_colors = own.team_colors
	add_child(ghost)
	_ghosts.append(ghost)
	ghost.open_recent(actor, lead_seconds + tail_seconds)
	return ghost


func _on_player_killed(event: FlankMatchEvent) -> void:
	var me := game.get_local_player()
	if replay == null or lead_seconds == 0.0 or game.local_players != 1 or me == null:
		return
	if event.player != null and event.player.id == me.id and event.other != null:
		_killer = event.other.id if event.other.id != me.id else 0
		_wait = tail_seconds
