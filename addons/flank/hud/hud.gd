extends CanvasLayer
## Shows an actor's ammunition, health, stamina and cover, and why an action was refused.

const Actions := preload("../prefabs/player/actions.gd")
const Speaker := preload("../sounds/speaker.gd")
const Crosshair := preload("crosshair.gd")
const ViewModel := preload("../prefabs/player/view_model.gd")
const STANCES: Array[String] = ["STANDING", "CROUCHED", "PRONE"]
const TRIGGERS: Array[String] = ["AUTO", "BURST", "SINGLE"]
const WARNING := Color(1.0, 0.36, 0.28)

@export var actor: FlankActor
@export var motor: FlankMotor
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
@onready var _health: Label = %Health
@onready var _health_bar: ProgressBar = %HealthBar
@onready var _stamina_bar: ProgressBar = %StaminaBar
@onready var _stance: Label = %Stance
@onready var _weapon_panel: Control = %WeaponPanel
@onready var _weapon_name: Label = %WeaponName
@onready var _fire_mode: Label = %FireMode
@onready var _ammo: Label = %Ammo
@onready var _reserve: Label = %Reserve
@onready var _magazine_bar: ProgressBar = %MagazineBar
@onready var _prompt: Label = %Prompt
@onready var _notice: Label = %Notice


func _process(delta: float) -> void:
	_show_body(delta)
	_show_weapon(actor.weapon)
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
	_health.text = str(ceili(health))
	_health.modulate = WARNING if fraction < 0.3 else Color.WHITE
	_health_bar.value = fraction
	var stamina := actor.get_attribute(&"stamina")
	_stamina_bar.value = stamina / maxf(actor.get_attribute_maximum(&"stamina"), 0.001)
	_stance.text = "IN COVER" if cover != null and cover.is_in_cover() else STANCES[motor.stance]
	# Read from health, not from `damaged`, so that effects which drain it show too.
	if health < _last_health and _wound.modulate.a < 0.8:
		_wound.modulate.a = 1.0
		Speaker.play($HurtSound)
	_last_health = health
	_wound.modulate.a = move_toward(_wound.modulate.a, maxf(0.6 - fraction * 2.0, 0.0), delta * 2.0)
	_wound.visible = _wound.modulate.a > 0.0


func _show_weapon(weapon: FlankWeapon) -> void:
	_scope.visible = view_model != null and view_model.is_scoped()
	_weapon_panel.visible = weapon != null
	_crosshair.visible = weapon != null and actor.is_alive()
	if weapon == null:
		return
	var definition := weapon.definition
	var fraction := float(weapon.ammo) / maxi(weapon.magazine_size, 1)
	var reloading := weapon.state == FlankWeapon.STATE_RELOADING
	_weapon_name.text = definition.display_name if definition != null else String(weapon.name)
	_fire_mode.text = _fire_mode_text(weapon)
	_ammo.text = str(weapon.ammo)
	_ammo.modulate = WARNING if fraction <= 0.25 else Color.WHITE
	_reserve.text = "/ %d" % weapon.reserve
	_magazine_bar.value = fraction
	_crosshair.spread_degrees = weapon.spread_degrees
	var has_sights := view_model != null and view_model.camera.visible
	_crosshair.opacity = 1.0 - aim.view_alpha if has_sights else 1.0
	_crosshair.progress = weapon.reload_progress if reloading else 0.0


func _fire_mode_text(weapon: FlankWeapon) -> String:
	var mode: FlankFireMode = null
	if weapon.definition != null:
		mode = weapon.definition.primary
		if weapon.use_secondary and weapon.definition.secondary != null:
			mode = weapon.definition.secondary
	if mode == null:
		return TRIGGERS[0]
	return "%d PELLETS" % mode.pellets if mode.pellets > 1 else TRIGGERS[mode.trigger]


func _prompt_text() -> String:
	if not actor.is_alive():
		return "You are down"
	if cover != null and cover.is_in_cover():
		if aim.view_alpha > 0.0 or cover.lean_amount != 0.0:
			return ""
		return _cover_hints(cover.anchor)
	if cover != null and cover.can_enter():
		return "%s  Take cover" % Actions.key_of(&"flank_cover")
	var weapon := actor.weapon
	if weapon != null and weapon.ammo == 0 and weapon.state != FlankWeapon.STATE_RELOADING:
		return (
			"%s  Reload" % Actions.key_of(&"flank_reload")
			if weapon.reserve > 0
			else "Out of ammunition"
		)
	return ""


func _cover_hints(anchor: FlankCoverAnchor) -> String:
	var hints := PackedStringArray()
	if anchor != null and anchor.height == FlankCoverAnchor.HEIGHT_LOW:
		hints.append("Aim to pop up")
	if anchor != null and anchor.peek_left:
		hints.append("%s  Lean left" % Actions.key_of(&"flank_lean_left"))
	if anchor != null and anchor.peek_right:
		hints.append("%s  Lean right" % Actions.key_of(&"flank_lean_right"))
	hints.append("%s  Leave cover" % Actions.key_of(&"flank_cover"))
	return "      ".join(hints)


func _on_hit_confirmed(hit: FlankHit) -> void:
	if hit.actor != null and actor.is_locally_controlled():
		_crosshair.mark_hit(hit.zone == FlankHitbox.ZONE_HEAD, hit.lethal)
		Speaker.play($KillSound if hit.lethal else $HitSound)


func _on_refused(_action: StringName, reason: StringName) -> void:
	var text: String = refusals.get(reason, String(reason).replace("-", " ").capitalize())
	if text.is_empty() or not actor.is_locally_controlled():
		return
	if _notice_left <= 0.0 or _notice.text != text:
		Speaker.play($RefusedSound)
	notify(text, Color(1.0, 0.75, 0.35))
