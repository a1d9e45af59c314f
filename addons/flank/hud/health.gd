extends PanelContainer
## An actor's health, stamina and stance.

const Parts := preload("../prefabs/player/parts.gd")

const STANCES: Array[String] = ["STANDING", "CROUCHED", "PRONE"]
const WARNING := Color(1.0, 0.36, 0.28)

## When empty, it is the actor above.
@export var actor: FlankActor

@onready var _health: Label = %Health
@onready var _health_bar: ProgressBar = %HealthBar
@onready var _stamina_bar: ProgressBar = %StaminaBar
@onready var _stance: Label = %Stance


# Healing and stamina have no signal.
func _process(_delta: float) -> void:
	var body := actor if actor != null else Parts.actor_of(self)
	if body == null:
		return
	var fraction := body.health / maxf(body.max_health, 1.0)
	_health.text = str(ceili(body.health))
	_health.modulate = WARNING if fraction < 0.3 else Color.WHITE
	_health_bar.value = fraction
	var stamina := body.get_attribute(&"stamina")
	_stamina_bar.value = stamina / maxf(body.get_attribute_maximum(&"stamina"), 0.001)
	_stance.text = "IN COVER" if body.has_tag(&"state.cover") else STANCES[body.stance]
