extends FlankAbility
## Leaps by an intent field, and strikes whoever is in front.


func _init():
	ability_name = &"shove"


func _activate(context):
	context.add_impulse(Vector3.UP * context.get_intent_field(&"force"))
	context.set_slot(&"shoves", context.get_slot(&"shoves") + 1)
	var victim = context.get_actor_in_sights(3.0)
	if victim:
		victim.apply_damage(5.0)
