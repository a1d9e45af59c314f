extends PanelContainer
## The weapon in an actor's hand, its fire mode, its rounds and its gauge.

const Parts := preload("../prefabs/player/parts.gd")

const TRIGGERS: Array[String] = ["AUTO", "BURST", "SINGLE"]
const WARNING := Color(1.0, 0.36, 0.28)

## When empty, it is the actor above.
@export var actor: FlankActor

@onready var _weapon_name: Label = %WeaponName
@onready var _fire_mode: Label = %FireMode
@onready var _ammo: Label = %Ammo
@onready var _reserve: Label = %Reserve
@onready var _magazine_bar: ProgressBar = %MagazineBar
@onready var _gauge_bar: ProgressBar = %GaugeBar


# Rounds change with no signal too, as on a pickup or a load.
func _process(_delta: float) -> void:
	var holder := actor if actor != null else Parts.actor_of(self)
	var weapon := holder.weapon if holder != null else null
	visible = weapon != null
	if weapon == null:
		return
	var definition := weapon.definition
	var fraction := float(weapon.ammo) / maxi(weapon.magazine_size, 1)
	_weapon_name.text = definition.display_name if definition != null else String(weapon.name)
	_fire_mode.text = _fire_mode_text(weapon)
	_ammo.text = str(weapon.ammo)
	_ammo.modulate = WARNING if fraction <= 0.25 else Color.WHITE
	_reserve.text = "/ %d" % weapon.reserve
	_magazine_bar.value = fraction
	_gauge_bar.value = weapon.gauge
	_gauge_bar.visible = weapon.gauge > 0.0


func _fire_mode_text(weapon: FlankWeapon) -> String:
	var mode: FlankFireMode = null
	if weapon.definition != null:
		mode = weapon.definition.primary
		if weapon.use_secondary and weapon.definition.secondary != null:
			mode = weapon.definition.secondary
	if mode == null:
		return TRIGGERS[0]
	return tr("%d PELLETS") % mode.pellets if mode.pellets > 1 else TRIGGERS[mode.trigger]
