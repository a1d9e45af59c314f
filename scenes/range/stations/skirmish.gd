extends Node3D
## The yard in which a mixed squad comes in three waves. Whoever starts that is tougher meanwhile.

## Something has happened that the player should be told.
signal announced(message: String)

const Speaker := preload("res://addons/flank/sounds/speaker.gd")

@export var fighting_health := 400.0

var _player: FlankActor
var _usual_health := 0.0

@onready var _spawner: FlankSpawner = $Spawner
@onready var _turret_post: FlankSpawner = $TurretPost
@onready var _switch: FlankUsable = $Terminal/Usable


func _end(message: String) -> void:
	_player.died.disconnect(_on_player_died)
	_player.max_health = _usual_health
	_turret_post.stop(true)
	_switch.set_usable(true)
	announced.emit(message)


func _on_switch_used(event: FlankGearEvent) -> void:
	_player = event.actor
	_usual_health = _player.max_health
	_player.max_health = fighting_health
	_player.died.connect(_on_player_died)
	_switch.set_usable(false)
	_spawner.stop(true)
	_spawner.start()


func _on_wave_started(event: FlankWaveEvent) -> void:
	_player.set_attribute(&"health", fighting_health)
	if event.wave == _spawner.waves:
		_turret_post.start()
	Speaker.play($Chime)
	announced.emit(tr("Wave %d of %d") % [event.wave, _spawner.waves])


func _on_finished(_event: FlankWaveEvent) -> void:
	Speaker.play($Chime)
	_end("The yard is yours")


func _on_player_died(_damage: FlankDamage) -> void:
	_spawner.stop(true)
	_end("The squad holds the yard")
