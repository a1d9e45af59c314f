extends Node
## Walks an actor that has a motor from stop to stop.

@export var actor: FlankActor
@export var stops := PackedVector3Array()

var _next := 0


func _physics_process(_delta: float) -> void:
	if actor.simulated_position.distance_to(stops[_next]) < 0.4:
		_next = (_next + 1) % stops.size()
	var way := stops[_next] - actor.simulated_position
	actor.look_angles = Vector2(rad_to_deg(atan2(-way.x, -way.z)), 0.0)
	actor.move_input = Vector2(0.0, -0.45)
