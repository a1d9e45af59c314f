extends FlankWeaponDefinition
## Charges while the trigger is held, and fires when it is let go.

const FULL_SECONDS := 1.2
const FULL_DAMAGE_SCALE := 4.0


func _tick(context: FlankContext) -> void:
	var charge: float = context.get_slot(&"charge_rifle.charge")
	var is_down := context.is_trigger_held() or context.was_trigger_pulled()
	if context.ammo > 0:
		context.hold_fire()
	if not context.check_fire().is_empty():
		charge = 0.0
	elif is_down:
		charge = minf(charge + context.delta / FULL_SECONDS, 1.0)
	elif charge > 0.0:
		context.fire(lerpf(1.0, FULL_DAMAGE_SCALE, charge))
		charge = 0.0
	_set_charge(context, charge)


func _put_away(context: FlankContext) -> void:
	_set_charge(context, 0.0)


func _set_charge(context: FlankContext, charge: float) -> void:
	context.set_slot(&"charge_rifle.charge", charge)
	context.set_gauge(charge)
