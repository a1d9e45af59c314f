extends Node
## Shakes the gamepad that the player is using, for their shots and their wounds.

## The strengths of the two motors are from 0 to 1.
signal rumbled(weak: float, strong: float, seconds: float)

const Options := preload("../../menus/options.gd")

## A stick that rests a little off its centre is not in use.
const DEAD_ZONE := 0.4

@export var actor: FlankActor

## The gamepad that gave the latest input, or -1 if the keyboard or the mouse did.
var _device := -1


func _input(event: InputEvent) -> void:
	var stick := event as InputEventJoypadMotion
	if event is InputEventJoypadButton or (stick and absf(stick.axis_value) > DEAD_ZONE):
		_device = event.device
	elif event is InputEventKey or event is InputEventMouseButton:
		_device = -1


## Shakes it for something of the game's own, by the option `rumble`.
func rumble(weak: float, strong: float, seconds: float) -> void:
	var scale: float = Options.read("rumble") if _device >= 0 else 0.0
	if scale > 0.0 and actor.is_locally_controlled():
		var motors := (Vector2(weak, strong) * scale).clampf(0.0, 1.0)
		Input.start_joy_vibration(_device, motors.x, motors.y, seconds)
		rumbled.emit(motors.x, motors.y, seconds)


func _on_fired(shot: FlankShot) -> void:
	rumble(0.45, 0.15 + 0.05 * shot.ends.size(), 0.07)


func _on_damaged(damage: FlankDamage) -> void:
	var share := 1.0 if damage.lethal else minf(damage.amount / actor.max_health, 1.0)
	rumble(0.2, 0.3 + share, 0.12 + 0.4 * share)
