extends RefCounted
## Plays sounds only where someone can hear them, so a headless server does no mixing.


## Restarts an AudioStreamPlayer or AudioStreamPlayer3D, with another `stream` if one is given.
static func play(player: Node, stream: AudioStream = null) -> void:
	if player == null or DisplayServer.get_name() == "headless":
		return
	# Assigning a stream, even the same one, cuts off the voices that are still sounding.
	if stream != null and player.get(&"stream") != stream:
		player.set(&"stream", stream)
	player.call(&"play")
