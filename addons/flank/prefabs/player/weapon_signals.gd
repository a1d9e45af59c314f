extends Node
## Repeats the signals of all the actor's weapons, including weapons added while the game runs.

signal fired(shot: FlankShot)
signal dry_fired(event: FlankWeaponEvent)
signal hit_confirmed(hit: FlankHit)

@export var actor: FlankActor

var _weapons: Array[FlankWeapon] = []


func _ready() -> void:
	if actor != null:
		actor.weapons_changed.connect(_listen)
		_listen()


func _listen() -> void:
	for weapon: FlankWeapon in _weapons.filter(is_instance_valid):
		weapon.fired.disconnect(_on_fired)
		weapon.dry_fired.disconnect(_on_dry_fired)
		weapon.hit_confirmed.disconnect(_on_hit_confirmed)
	_weapons = actor.get_weapons()
	for weapon in _weapons:
		weapon.fired.connect(_on_fired)
		weapon.dry_fired.connect(_on_dry_fired)
		weapon.hit_confirmed.connect(_on_hit_confirmed)


func _on_fired(shot: FlankShot) -> void:
	fired.emit(shot)


func _on_dry_fired(event: FlankWeaponEvent) -> void:
	dry_fired.emit(event)


func _on_hit_confirmed(hit: FlankHit) -> void:
	hit_confirmed.emit(hit)
