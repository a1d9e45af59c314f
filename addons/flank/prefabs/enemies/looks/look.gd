@abstract
extends Node3D
## Base of a body that is only for show, and is posed from the state of the FlankActor above it.

const Parts := preload("../../player/parts.gd")

const FALL_SECONDS := 0.45
## No part of it reaches further from its origin, in metres.
const REACH := 2.0

var actor: FlankActor
## From 0 while it is up to 1 once it has fallen.
var fallen := 0.0

var _is_at_rest := false


func _enter_tree() -> void:
	actor = Parts.actor_of(self)


func _ready() -> void:
	if actor == null:
		push_warning("%s does nothing here: put it under a FlankActor." % get_path())
		set_process(false)


func _process(delta: float) -> void:
	var is_down := not actor.is_alive() or actor.is_unconscious() or actor.has_tag(&"state.downed")
	if is_down and _is_at_rest:
		return
	fallen = move_toward(fallen, float(is_down), delta / FALL_SECONDS)
	if not is_down:
		_act(delta)
	var world := actor.world
	if world == null or world.is_on_screen(global_position, REACH):
		_pose(delta)
		_is_at_rest = fallen == 1.0
	else:
		_is_at_rest = false


## What it does while it is up, even where no camera sees it.
func _act(_delta: float) -> void:
	pass


@abstract func _pose(delta: float) -> void
