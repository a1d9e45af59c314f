extends Node3D
## Shows and sounds the verbs. It reads the party, so a load and a recording show them too.

const Speaker := preload("../sounds/speaker.gd")

@export var party: FlankParty
## What is heard where a verb takes effect, by its name.
@export var sounds: Dictionary[StringName, AudioStream] = {}

## A child of Looks is the model for the verb of its name. Any other verb looks like the first.
@onready var _looks: Node3D = $Looks
@onready var _shown: Node3D = $Shown


func _ready() -> void:
	party.verb_landed.connect(_on_verb_landed)


func _process(_delta: float) -> void:
	var spare := _shown.get_children()
	for lure in party.get_lures():
		var look := lure.verb if _looks.has_node(NodePath(lure.verb)) else _looks.get_child(0).name
		var model := _take(spare, look)
		model.global_position = lure.position
		model.visible = not (
			lure.has_landed and lure.target != null and look == _looks.get_child(0).name
		)
		var cloud := model.get_node_or_null(^"Cloud") as CPUParticles3D
		if cloud != null:
			cloud.emitting = lure.has_landed
		if lure.verb == &"mind_control" and lure.has_landed and lure.target != null:
			model.global_position = lure.target.global_position + Vector3.UP * 2.0
		var rope := model.get_node_or_null(^"Rope") as Node3D
		if rope != null and lure.actor != null:
			_stretch(rope, lure.position, lure.actor.global_position + Vector3.UP * 1.2)
	for model in spare:
		model.free()


func _take(spare: Array[Node], look: StringName) -> Node3D:
	for i in spare.size():
		if spare[i].get_meta(&"look") == look:
			return spare.pop_at(i)
	var model: Node3D = _looks.get_node(NodePath(look)).duplicate()
	model.set_meta(&"look", look)
	_shown.add_child(model)
	return model


func _stretch(rope: Node3D, from: Vector3, to: Vector3) -> void:
	var along := to - from
	var across := along.cross(Vector3.UP).normalized()
	if across != Vector3.ZERO:
		rope.global_transform = Transform3D(
			across, across.cross(along).normalized(), along, from + along / 2.0
		)


func _on_verb_landed(incident: FlankIncident) -> void:
	if incident.label in sounds:
		Speaker.play($Sound, sounds[incident.label])
