extends Node3D
## Gives a player the eyes and the controls of the actor that this is added to, until it is freed.

const Parts := preload("../prefabs/player/parts.gd")

var _character: Node
var _shots: Node
var _source: Node3D


func _enter_tree() -> void:
	var actor := Parts.actor_of(self)
	var parts := {
		&"actor": actor,
		&"motor": Parts.find(actor, "FlankMotor"),
		&"aim": Parts.find(actor, "FlankAimComponent"),
		&"cover": Parts.find(actor, "FlankCover"),
	}
	for node: Node in [$WeaponSignals, $Camera, $Camera/ViewModel, $Hud]:
		for property: StringName in parts:
			node.set(property, parts[property])
	actor.refused.connect(Callable($Hud, &"_on_refused"))
	_character = actor.get_node_or_null(^"Character")
	_shots = actor.get_node_or_null(^"ShotEffects")
	_source = _shots.get(&"source") if _shots != null else null
	_show_from_inside(true)


func _ready() -> void:
	($Camera as Camera3D).make_current()


func _exit_tree() -> void:
	Parts.actor_of(self).refused.disconnect(Callable($Hud, &"_on_refused"))
	_show_from_inside(false)


func _show_from_inside(is_inside: bool) -> void:
	if is_instance_valid(_character):
		_character.set(&"shadow_only", is_inside)
		(_character.get(&"held_weapon") as Node).set(&"sounds", not is_inside)
	if is_instance_valid(_shots):
		_shots.set(&"source", $Camera/ViewModel if is_inside else _source)
