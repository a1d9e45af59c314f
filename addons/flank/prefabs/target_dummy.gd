extends FlankActor
## A target that shows the damage it takes, falls over, and gets up again.

const FloatingText := preload("effects/floating_text.gd")
const FLOATING_TEXT := preload("effects/floating_text.tscn")
const FALLEN := deg_to_rad(86.0)

## How long it stays down. 0 leaves it down. It sets the `seconds` of its Respawner.
@export_range(0, 30, 0.1, "or_greater", "suffix:s") var respawn_seconds := 2.5:
	set(value):
		respawn_seconds = value
		if is_node_ready():
			_respawner.seconds = value

var _motion: Tween
var _pending := 0.0
var _pending_head := false
var _pending_at := Vector3.ZERO

@onready var _body: Node3D = $Body
@onready var _vest: Node3D = $Body/Vest
@onready var _respawner: FlankRespawner = $Respawner


func _ready() -> void:
	_vest.visible = armor > 0.0
	_respawner.seconds = respawn_seconds


## Swings up from the floor.
func rise() -> void:
	_body.rotation.x = FALLEN
	_restart_motion().tween_property(_body, ^"rotation:x", 0.0, 0.3).set_trans(Tween.TRANS_BACK)


func _restart_motion() -> Tween:
	if _motion != null:
		_motion.kill()
	_motion = create_tween().set_ease(Tween.EASE_OUT)
	return _motion


## Shows one number for all the pellets of a shot.
func _show_damage() -> void:
	var number: FloatingText = FLOATING_TEXT.instantiate()
	add_child(number)
	number.pop(str(roundi(_pending)), _pending_at, Color.GOLD if _pending_head else Color.WHITE)
	_pending = 0.0
	_pending_head = false


func _on_damaged(damage: FlankDamage) -> void:
	if damage.amount <= 0.0:
		return
	if _pending == 0.0:
		_show_damage.call_deferred()
	_pending += damage.amount
	_pending_head = _pending_head or damage.zone == FlankHitbox.ZONE_HEAD
	_pending_at = damage.position if damage.source != null else to_global(Vector3.UP * 1.3)
	if is_alive():
		_body.rotation.x = 0.07
		_restart_motion().tween_property(_body, ^"rotation:x", 0.0, 0.5).set_trans(
			Tween.TRANS_ELASTIC
		)


func _on_died(_damage: FlankDamage) -> void:
	_restart_motion().tween_property(_body, ^"rotation:x", FALLEN, 0.6).set_trans(
		Tween.TRANS_BOUNCE
	)


func _on_state_loaded() -> void:
	_restart_motion().tween_property(_body, ^"rotation:x", 0.0 if is_alive() else FALLEN, 0.0)
