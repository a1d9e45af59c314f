extends FlankWeaponDefinition
## Heats with each round. At full heat it is jammed until it has cooled.

const HEAT_PER_ROUND := 0.07
const COOLING_PER_SECOND := 0.35


func _tick(context: FlankContext) -> void:
	var heat: float = context.get_slot(&"overheating_gun.heat")
	var is_jammed: bool = context.get_slot(&"overheating_gun.is_jammed") and heat > 0.0
	if is_jammed:
		context.hold_fire()
	context.set_slot(&"overheating_gun.is_jammed", is_jammed)
	context.set_slot(&"overheating_gun.heat", maxf(heat - COOLING_PER_SECOND * context.delta, 0.0))
	context.set_gauge(heat)


func _fired(context: FlankContext) -> void:
	var heat: float = context.get_slot(&"overheating_gun.heat") + HEAT_PER_ROUND
	context.set_slot(&"overheating_gun.heat", heat)
	context.set_slot(&"overheating_gun.is_jammed", heat >= 1.0)
