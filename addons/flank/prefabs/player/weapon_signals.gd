extends Node
## Repeats the signals of all the actor's weapons, including weapons added while the game runs.

signal fired(shot: FlankShot)
signal dry_fired(event: FlankWeaponEvent)
signal hit_confirmed(hit: FlankHit)

@export var actor: FlankActor


func _ready() -> void:
	if actor == null:
		return
	for weapon: FlankWeapon in actor.get_weapons():
		_listen(weapon)
	get_tree().node_added.connect(_listen)
	get_tree().node_removed.connect(_forget)


func _listen(node: Node) -> void:
	var weapon := node as FlankWeapon
	if weapon != null and actor.is_ancestor_of(weapon) and not weapon.fired.is_connected(_on_fired):
		weapon.fired.connect(_on_fired)
		weapon.dry_fired.connect(_on_dry_fired)
		weapon.hit_confirmed.connect(_on_hit_confirmed)


func _forget(node: Node) -> void:
	var weapon := node as FlankWeapon
	if weapon != null and weapon.fired.is_connected(_on_fired):
		weapon.fired.disconnect(_on_fired)
		weapon.dry_fired.disconnect(_on_dry_fired)
		weapon.hit_confirmed.disconnect(_on_hit_confirmed)


func _on_fired(shot: FlankShot) -> void:
	fired.emit(shot)


func _on_dry_fired(event: FlankWeaponEvent) -> void:
	dry_fired.emit(event)


func _on_hit_confirmed(hit: FlankHit) -> void:
	hit_confirmed.emit(hit)
