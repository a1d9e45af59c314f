extends Area3D
## Counts the actors that walk in.

signal actor_entered(actor: FlankActor)

var count := 0

@onready var _sign: Label3D = $Count


func _on_body_entered(body: Node3D) -> void:
	# An actor with a motor is the body. A body of your own has its actor as a child.
	var actor := body as FlankActor
	if actor == null:
		actor = body.get_node_or_null(^"Actor") as FlankActor
	if actor != null:
		count += 1
		_sign.text = "%d through" % count
		actor_entered.emit(actor)
