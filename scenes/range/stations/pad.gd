extends Area3D
## Activates an ability for, or applies an effect to, the actors that stand on it.

## An actor got what the pad gives.
signal served(message: String)

const Speaker := preload("res://addons/flank/sounds/speaker.gd")

## One of the actor's own abilities. Its cooldown decides how often the pad works.
@export var ability_name: StringName
@export var effect: FlankEffect
@export var message := ""

var _visitors: Array[FlankActor] = []

@onready var _repeat: Timer = $Repeat


func _serve(actor: FlankActor) -> void:
	if not actor.is_alive():
		return
	if effect != null:
		actor.apply_effect(effect)
		served.emit(message)
	# The ability grants a tag for as long as it cools down, so waiting here raises no refusals.
	if not ability_name.is_empty() and not actor.has_tag("state.supplied." + ability_name):
		if actor.activate_ability(ability_name).is_empty():
			Speaker.play($Sound)
			served.emit(message)


func _on_body_entered(body: Node3D) -> void:
	var actor := body as FlankActor
	if actor != null:
		_visitors.append(actor)
		_serve(actor)
		_repeat.start()


func _on_body_exited(body: Node3D) -> void:
	_visitors.erase(body as FlankActor)


func _on_repeat_timeout() -> void:
	for actor: FlankActor in _visitors:
		_serve(actor)
