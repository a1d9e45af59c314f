extends Node3D
## Shows and sounds the gadgets of a whole world. A level needs one.

const Speaker := preload("../../sounds/speaker.gd")

@export var world: FlankWorld
## What is heard where a gadget takes effect, by its name.
@export var sounds: Dictionary[StringName, AudioStream] = {}
## The gadgets that take effect with a flash.
@export var flashing: Array[StringName] = [&"emp", &"sticky_shocker"]


func _ready() -> void:
	world.gadget_landed.connect(_on_gadget_landed)


# Read from the world, and not from its signals, so that a load and a late join show them too.
func _process(_delta: float) -> void:
	_show_clouds($Smoke, world.get_clouds())
	_show_clouds($Gas, world.get_clouds(true))
	var places := world.get_thrown_gadgets()
	_stock($Thrown, places.size())
	for i in places.size():
		($Thrown.get_child(i) as Node3D).global_position = places[i]


func _show_clouds(pool: Node, clouds: PackedVector4Array) -> void:
	_stock(pool, clouds.size(), &"emitting")
	for i in clouds.size():
		var puffs: CPUParticles3D = pool.get_child(i)
		puffs.global_position = Vector3(clouds[i].x, clouds[i].y, clouds[i].z)
		puffs.emission_sphere_radius = clouds[i].w * 0.75


## Copies a pool's first child as needed, and switches on so many.
func _stock(pool: Node, count: int, switch := &"visible") -> void:
	while pool.get_child_count() < count:
		pool.add_child(pool.get_child(0).duplicate())
	for i in pool.get_child_count():
		pool.get_child(i).set(switch, i < count)


func _on_gadget_landed(incident: FlankIncident) -> void:
	if incident.label in sounds:
		($Sound as Node3D).global_position = incident.position
		Speaker.play($Sound, sounds[incident.label])
	if incident.label in flashing:
		var flash: OmniLight3D = $Flash
		flash.global_position = incident.position + Vector3.UP * 0.3
		flash.show()
		var tween := create_tween()
		tween.tween_property(flash, ^"light_energy", 0.0, 0.4).from(8.0)
		tween.tween_callback(flash.hide)
