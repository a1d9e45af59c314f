extends AudioStreamPlayer
## Fades the layers of its AudioStreamSynchronized in by a mission's intensity. It ducks for speech.

const Needs := preload("../match/needs.gd")
const Speaker := preload("../../sounds/speaker.gd")

@export var operation: FlankOperation
## If it has these, it also ducks under their barks.
@export var barks: FlankBarks
## For each layer, the intensity at which it is fully there.
@export var thresholds := PackedFloat32Array([0.0, 0.3, 0.6])
@export_range(0.1, 10, 0.1, "suffix:s") var rise_seconds := 1.0
@export_range(0.1, 30, 0.1, "suffix:s") var fall_seconds := 8.0
## The share of its loudness that it has while someone speaks.
@export_range(0, 1, 0.01) var ducked := 0.4

## How loud each layer is now, from 0 to 1.
var levels := PackedFloat32Array()

var _duck_left := 0.0
var _gain := 1.0

@onready var _volume := volume_linear


func _ready() -> void:
	if not Needs.check(self, [&"operation"]):
		return
	operation.line_said.connect(func(line: FlankLine) -> void: duck(line.seconds))
	if barks != null:
		barks.barked.connect(func(bark: FlankBarkEvent) -> void: duck(bark.seconds))
	# Another level that has the same layers must not hear this one's volumes.
	stream = stream.duplicate()
	levels.resize(thresholds.size())
	_process(0.0)
	Speaker.play(self)


func _process(delta: float) -> void:
	var layers := stream as AudioStreamSynchronized
	var intensity := operation.intensity + 0.001
	for layer in mini(levels.size(), layers.stream_count):
		var is_wanted := intensity >= thresholds[layer]
		var step := delta / (rise_seconds if is_wanted else fall_seconds)
		levels[layer] = move_toward(levels[layer], float(is_wanted), step)
		layers.set_sync_stream_volume(layer, linear_to_db(maxf(levels[layer], 0.001)))
	_duck_left -= delta
	_gain = move_toward(_gain, ducked if _duck_left > 0.0 else 1.0, delta * 3.0)
	volume_linear = _volume * _gain


## Turns it down for some seconds.
func duck(seconds: float) -> void:
	_duck_left = maxf(_duck_left, seconds)
