extends ProgressBar
## The light on the player, as guards see it.

const NAMES: Array[String] = ["IN THE DARK", "DIMLY LIT", "IN THE LIGHT"]
const COLORS: Array[Color] = [Color("6f9cff"), Color("d8d2b8"), Color("ffdd44")]

@export var kit: FlankInfiltrator
## Says what that light means.
@export var label: Label


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % 3 != 0:
		return
	var brightness := kit.brightness
	value = kit.light * max_value
	modulate = COLORS[brightness]
	if label != null:
		label.text = NAMES[brightness]
		label.modulate = modulate
