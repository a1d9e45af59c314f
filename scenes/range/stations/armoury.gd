extends Node3D
## Weapons and attachments to take, and walls to try gadgets on. Restocking mends them.

## A day, so that walls can be reinforced at any time.
const SETUP_SECONDS := 86400.0

@export var world: FlankWorld


func _ready() -> void:
	if world != null:
		world.begin_setup.call_deferred(SETUP_SECONDS)


func _on_charges_taken(_event: FlankGearEvent) -> void:
	for wall: FlankBreakable in find_children("*", "FlankBreakable"):
		wall.mend()
