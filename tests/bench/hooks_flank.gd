extends "res://tests/bench/bench.gd"
## N actors each charge a slot in the hook `_tick` of an ability.

var _actors: Array[FlankActor] = []


class Charging:
	extends FlankAbility

	func _tick(context: FlankContext) -> void:
		context.set_slot(&"charge", context.get_slot(&"charge") + context.delta)


func _draw_load() -> void:
	level = null


func _populate() -> void:
	add_child(FlankWorld.new())
	var ability := Charging.new()
	ability.ability_name = &"charging"
	ability.duration_seconds = 1000.0
	for i in n:
		var actor := FlankActor.new()
		actor.position.x = 2.0 * i
		actor.slots = {&"charge": 0.0}
		actor.abilities = [ability]
		add_child(actor)
		_actors.append(actor)
	for actor in _actors:
		actor.activate_ability(&"charging")


func _step() -> void:
	record_frame()


func _counts() -> Dictionary:
	var charge: float = _actors[-1].get_slot(&"charge")
	return {"charge": snappedf(charge, 0.1)}
