extends Node3D
## Shows the gadgets, clouds, projectiles and dropped things of a whole world. A level needs one.

const Speaker := preload("../../sounds/speaker.gd")

## A gadget that is nearer to the camera than this would fill the view.
const TOO_CLOSE := 0.4
## A cloud is asked how far it has spread once in so many frames.
const SPREAD_FRAMES := 20
## An emitter that moves further in one frame has been given another cloud.
const LEAP := 1.0

@export var world: FlankWorld
## Shown for a gadget that has no scene.
@export var fallback_scene: PackedScene
## Shown for a round that explodes. Others have their tracers.
@export var rocket_scene: PackedScene
## Added where such a round lands.
@export var explosion_scene: PackedScene
## The look of each item on the floor, by its name. Any other looks like a card.
@export var item_scenes: Dictionary[StringName, PackedScene] = {}

## For each pool, the nodes by the ids of their items.
var _shown: Dictionary[Node, Dictionary] = {}


func _ready() -> void:
	if world == null:
		push_error("%s: set its world to the level's FlankWorld." % name)
		set_process(false)
		return
	world.gadget_went_off.connect(_on_gadget_went_off)
	world.gadget_destroyed.connect(_burst.bind(preload("bursts/scrap.tscn")))
	world.gadget_bounced.connect(_on_gadget_bounced)
	world.exploded.connect(_burst.bind(explosion_scene))


# Read from the world, and not from its signals, so that a load and a late join show them too.
func _process(_delta: float) -> void:
	_show_clouds($Smoke, false)
	_show_clouds($Gas, true)
	_show_items($Gadgets, world.get_gadgets(), _gadget_scene, _pose_gadget)
	_show_items($Rounds, world.get_projectiles(), _round_scene)
	_show_items($Weapons, world.get_dropped_weapons(), _weapon_scene, _pose_weapon)
	_show_items($Items, world.get_dropped_items(), _item_scene)


func _show_clouds(pool: Node, of_gas: bool) -> void:
	var clouds := world.get_clouds(of_gas)
	while pool.get_child_count() < clouds.size():
		pool.add_child(pool.get_child(0).duplicate())
	for i in pool.get_child_count():
		var puffs: CPUParticles3D = pool.get_child(i)
		if i >= clouds.size():
			puffs.emitting = false
			continue
		var middle := Vector3(clouds[i].x, clouds[i].y, clouds[i].z)
		var is_new := not puffs.emitting or puffs.global_position.distance_to(middle) > LEAP
		puffs.global_position = middle
		if is_new or (Engine.get_process_frames() + i) % SPREAD_FRAMES == 0:
			var points := world.get_cloud_points(i, of_gas)
			puffs.emission_points = puffs.global_transform.affine_inverse() * points
		puffs.emitting = true


func _show_items(
	pool: Node, items: Array[FlankItem], scene_of: Callable, pose := Callable()
) -> void:
	if items.is_empty() and pool.get_child_count() == 0:
		return
	var before: Dictionary = _shown.get(pool, {})
	var now := {}
	for item in items:
		var key := [item.id, item.label]
		var node: Node3D = before.get(key)
		before.erase(key)
		if node == null:
			var scene: PackedScene = scene_of.call(item)
			if scene == null:
				continue
			node = Node3D.new()
			node.add_child(scene.instantiate())
			pool.add_child(node)
		now[key] = node
		node.global_transform = item.transform
		if pose.is_valid():
			pose.call(node, item)
	for gone: Node in before.values():
		gone.queue_free()
	_shown[pool] = now


func _gadget_scene(item: FlankItem) -> PackedScene:
	if item.gadget == null:
		return fallback_scene
	if item.gadget.delivery == FlankGadget.DELIVERY_CARRIED:
		return null
	return item.gadget.scene if item.gadget.scene != null else fallback_scene


func _round_scene(item: FlankItem) -> PackedScene:
	var modes: Array = [item.weapon.primary, item.weapon.secondary] if item.weapon != null else []
	for mode: FlankFireMode in modes:
		if mode != null and mode.blast_radius > 0.0:
			return rocket_scene
	return null


func _weapon_scene(item: FlankItem) -> PackedScene:
	var scene := item.weapon.third_person_scene if item.weapon != null else null
	return scene if scene != null else preload("../weapons/rifle_third_person.tscn")


func _item_scene(item: FlankItem) -> PackedScene:
	return item_scenes.get(item.label, preload("models/card.tscn"))


func _pose_gadget(node: Node3D, item: FlankItem) -> void:
	var seconds := Time.get_ticks_msec() / 1000.0
	if item.is_flying:
		node.rotate_object_local(Vector3.LEFT, seconds * 11.0)
	var camera := get_viewport().get_camera_3d()
	node.visible = (
		camera == null or camera.global_position.distance_to(item.transform.origin) > TOO_CLOSE
	)
	var lamp := node.get_child(0).get_node_or_null(^"Lamp") as Node3D
	if lamp != null:
		lamp.visible = item.is_armed or (not item.is_disabled and fmod(seconds, 0.3) < 0.15)


func _pose_weapon(node: Node3D, item: FlankItem) -> void:
	node.basis *= Basis.from_euler(Vector3(0.0, item.id * 2.4, PI / 2.0))
	node.position.y += 0.04


func _burst(event: FlankGearEvent, scene: PackedScene) -> void:
	if scene != null:
		var burst := scene.instantiate()
		add_child(burst)
		burst.set(&"global_position", event.position)


func _on_gadget_went_off(event: FlankGearEvent) -> void:
	if event.gadget != null:
		_burst(event, event.gadget.burst_scene)


func _on_gadget_bounced(event: FlankGearEvent) -> void:
	($Bounce as Node3D).global_position = event.position
	Speaker.play($Bounce)
