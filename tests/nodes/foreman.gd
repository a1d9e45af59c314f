extends Node
## Sends each new worker of this machine's player to a deposit.

@export var lockstep: FlankLockstep
@export var worker := &"worker"


func _ready() -> void:
	lockstep.unit_completed.connect(_on_unit_completed)


func _on_unit_completed(event: FlankBattleEvent) -> void:
	var deposits := lockstep.get_units(-1)
	if event.player == lockstep.local_player and event.subject == worker and deposits.size() > 0:
		lockstep.order_gather([event.unit], deposits[0])
