extends ProgressBar
## The light on the player, as guards see it.

const NAMES: Array[String] = ["IN THE DARK", "DIMLY LIT", "IN THE LIGHT"]
const COLORS: Array[Color] = [Color("6f9cff"), Color("d8d2b8"), Color("ffdd44")]

@export var kit: FlankInfiltrator
## Used when there is no kit.
@export var actor: FlankActor
## Says what that light means.
@export var label: Label


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % 3 != 0 or (kit == null and not is_instance_valid(actor)):
		return
	var light := kit.light if kit != null else actor.world.get_light_at(actor.simulated_position)
	var brightness: int = (
		kit.brightness
		if kit != null
		else int(light >= actor.world.dark_below) + int(light >= actor.world.lit_from)
	)
	value = light * max_value
	modulate = COLORS[brightness]
	if label != null:
		label.text = NAMES[brightness]
		label.modulate = modulate
