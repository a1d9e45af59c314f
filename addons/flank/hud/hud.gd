extends CanvasLayer
## Shows an actor's ammunition, health, stamina and cover, and why an action was refused.

const Actions := preload("../prefabs/player/actions.gd")
const Speaker := preload("../sounds/speaker.gd")
const Crosshair := preload("crosshair.gd")
const HitMarker := preload("hit_marker.gd")
const ViewModel := preload("../prefabs/player/view_model.gd")
@export var actor: FlankActor
@export var aim: FlankAimComponent
@export var cover: FlankCover
@export var view_model: ViewModel
## What to say for a refusal's reason. An empty text hides it; other reasons show as they are.
@export var refusals: Dictionary[StringName, String] = {}

var _notice_left := 0.0
var _last_health := 0.0

@onready var _crosshair: Crosshair = %Crosshair
@onready var _scope: Control = %Scope
@onready var _wound: Control = %Wound
@onready var _prompt: Label = %Prompt
@onready var _notice: Label = %Notice


func _process(delta: float) -> void:
	_show_body(delta)
	_show_sights()
	_prompt.text = _prompt_text()
	_notice_left -= delta
	_notice.modulate.a = clampf(_notice_left * 4.0, 0.0, 1.0)


## Shows a line under the crosshair for a moment.
func notify(text: String, color := Color.WHITE) -> void:
	_notice.text = text
	_notice.modulate = color
	_notice_left = 1.6


func _show_body(delta: float) -> void:
	var health := actor.health
	var fraction := health / maxf(actor.max_health, 1.0)
	# Read from health, not from `damaged`, so that effects which drain it show too.
	if health < _last_health and _wound.modulate.a < 0.8:
		_wound.modulate.a = 1.0
		Speaker.play($HurtSound)
	_last_health = health
	_wound.modulate.a = move_toward(_wound.modulate.a, maxf(0.6 - fraction * 2.0, 0.0), delta * 2.0)
	_wound.visible = _wound.modulate.a > 0.0


func _show_sights() -> void:
	_scope.visible = view_model != null and view_model.is_scoped()
	_crosshair.actor = actor
	var has_sights := view_model != null and view_model.camera.visible
	_crosshair.opacity = 1.0 - aim.view_alpha if has_sights else 1.0


func _prompt_text() -> String:
	if not actor.is_alive():
		return "" if actor.has_tag(&"state.frozen") else "You are down"
	if cover != null and cover.is_in_cover():
		if aim.view_alpha > 0.0 or cover.lean_amount != 0.0:
			return ""
		return _cover_hints(cover.anchor)
	if cover != null and cover.can_enter():
		return tr("%s  Take cover") % Actions.key_of(&"flank_cover")
	var weapon := actor.weapon
	if weapon != null and weapon.ammo == 0 and weapon.state != FlankWeapon.STATE_RELOADING:
		return (
			tr("%s  Reload") % Actions.key_of(&"flank_reload")
			if weapon.reserve > 0
			else "Out of ammunition"
		)
	return ""


func _cover_hints(anchor: FlankCoverAnchor) -> String:
	var hints := PackedStringArray()
	if anchor != null and anchor.height == FlankCoverAnchor.HEIGHT_LOW:
		hints.append(tr("Aim to pop up"))
	if anchor != null and anchor.peek_left:
		hints.append(tr("%s  Lean left") % Actions.key_of(&"flank_lean_left"))
	if anchor != null and anchor.peek_right:
		hints.append(tr("%s  Lean right") % Actions.key_of(&"flank_lean_right"))
	hints.append(tr("%s  Leave cover") % Actions.key_of(&"flank_cover"))
	return "      ".join(hints)


func _on_hit_confirmed(hit: FlankHit) -> void:
	if actor.is_locally_controlled():
		(%HitMarker as HitMarker).show_hit(hit)


func _on_refused(_action: StringName, reason: StringName) -> void:
	var text: String = refusals.get(reason, String(reason).replace("-", " ").capitalize())
	if text.is_empty() or not actor.is_locally_controlled():
		return
	if _notice_left <= 0.0 or _notice.text != text:
		Speaker.play($RefusedSound)
	notify(text, Color(1.0, 0.75, 0.35))
