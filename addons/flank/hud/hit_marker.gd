extends Control
## Flashes a cross for each hit on an actor. Connect a weapon's `hit_confirmed` to `show_hit`.

const Crosshair := preload("crosshair.gd")
const Speaker := preload("../sounds/speaker.gd")

const SECONDS := 0.28

@export var color := Color.WHITE
@export var head_color := Color.GOLD
@export var kill_color := Color(1.0, 0.25, 0.2)

var _left := 0.0
var _tint := Color.WHITE


func _process(delta: float) -> void:
	if _left > 0.0:
		_left -= delta
		queue_redraw()


func _draw() -> void:
	var fresh := maxf(_left / SECONDS, 0.0)
	var inner := 8.0 + 5.0 * fresh * fresh
	draw_set_transform(size / 2.0)
	for corner: int in 4 if fresh > 0.0 else 0:
		var way := Vector2.from_angle((corner + 0.5) * PI / 2.0)
		Crosshair.stroke(self, way * inner, way * (inner + 9.0), _tint, minf(fresh * 2.0, 1.0))


func show_hit(hit: FlankHit) -> void:
	# A shot's later pellets do not paint over its kill.
	if hit.actor == null or (_left == SECONDS and _tint == kill_color):
		return
	_left = SECONDS
	_tint = head_color if hit.zone == FlankHitbox.ZONE_HEAD else color
	_tint = kill_color if hit.lethal else _tint
	Speaker.play($KillSound if hit.lethal else $HitSound)
