extends AudioStreamPlayer3D
## The sounds of the blows of the FlankActor above it.

const Parts := preload("../player/parts.gd")
const Speaker := preload("../../sounds/speaker.gd")

@export var swing: AudioStream
@export var impact: AudioStream


func _ready() -> void:
	var actor := Parts.actor_of(self)
	if actor != null:
		actor.strike_began.connect(_sound.bind(swing))
		actor.strike_landed.connect(_sound.bind(impact))


func _sound(event: FlankGearEvent, sound: AudioStream) -> void:
	global_position = event.position
	Speaker.play(self, sound)
