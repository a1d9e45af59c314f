extends Node
## Plans a coin and a shot that waits for it, and fires them if no alarm comes of it.

@export var showdown: FlankShowdown


func ambush(thrower: FlankActor, shooter: FlankActor, guard: FlankActor) -> void:
	var coin := FlankOrder.new()
	coin.actor = thrower
	coin.kind = FlankOrder.KIND_DISTRACTION
	coin.verb = &"coin"
	coin.position = guard.global_position + Vector3.FORWARD * 3.0

	var shot := FlankOrder.new()
	shot.actor = shooter
	shot.kind = FlankOrder.KIND_ATTACK
	shot.target = guard
	shot.add_dependency(coin)

	showdown.active = true
	var reasons := [showdown.queue(coin), showdown.queue(shot)]
	if reasons == [&"", &""] and showdown.preview().alarm_seconds < 0.0:
		showdown.trigger()
