extends "res://tests/runner/case.gd"
## Base of the network tests. Each machine is a viewport with a world and a multiplayer of its own.

const DASH := preload("res://scenes/range/abilities/dash.tres")

var server: FlankNetwork
var _paths := []


func _exit_tree():
	for path in _paths:
		get_tree().set_multiplayer.call_deferred(null, path)


## Adds a level on a machine of its own.
func machine(level: Node) -> Node:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	viewport.name = "Machine%d" % _paths.size()
	add_child(viewport)
	_paths.append(viewport.get_path())
	get_tree().set_multiplayer(SceneMultiplayer.new(), viewport.get_path())
	viewport.add_child(level)
	return level


func packed(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	for child in root.get_children():
		child.owner = root
	scene.pack(root)
	root.free()
	return scene


func named(node: Node, title: String, parent: Node) -> Node:
	node.name = title
	parent.add_child(node)
	return node


func soldier() -> FlankActor:
	var actor := FlankActor.new()
	actor.name = "Soldier"
	actor.set_script(preload("res://tests/network/soldier.gd"))
	actor.abilities = [DASH, preload("res://tests/network/shove.gd").new()]
	actor.slots = {&"shoves": 0}
	actor.intent_fields = {&"force": 1.0}
	actor.replicated_properties = ["title"]
	named(FlankMotor.new(), "Motor", actor)
	named(FlankWeapon.new(), "Rifle", actor)
	return actor


## A floor, a world and a network. `furnish` gets the level before it enters the tree.
func level(furnish := Callable(), viewport: Viewport = null) -> FlankNetwork:
	var root := Node3D.new()
	root.name = "Level"
	root.set_script(preload("res://tests/network/level.gd"))
	var world: FlankWorld = named(FlankWorld.new(), "World", root)
	world.spawnable_scenes = {&"soldier": packed(soldier())}
	var collider: CollisionShape3D = named(
		CollisionShape3D.new(), "Shape", named(StaticBody3D.new(), "Floor", root)
	)
	collider.shape = WorldBoundaryShape3D.new()
	var network: FlankNetwork = named(FlankNetwork.new(), "Network", root)
	network.player_scene = packed(soldier())
	network.replicated_properties = [^"..:score"]
	network.port = server.port if server else 0
	if furnish:
		furnish.call(root)
	if viewport:
		viewport.add_child(root)
	else:
		machine(root)
	return network


func host(furnish := Callable()) -> FlankNetwork:
	server = level(furnish)
	equal(server.host(), OK)
	await frames(2)
	return server


func join(furnish := Callable()) -> FlankNetwork:
	var client := level(furnish)
	equal(client.join(), OK)
	await settle(client)
	return client


func settle(client: FlankNetwork) -> void:
	await until(func(): return client.local_actor and client.local_actor.visible)
	await frames(60)


## Frames run faster than the clock here, so this leaves the sockets a moment in each.
func until(condition: Callable) -> void:
	for frame in 900:
		if condition.call():
			return
		OS.delay_usec(300)
		await frames(1)
	check(false, "it never happened: %s" % get_stack().slice(1, 3))


## The same node on another machine.
func twin(node: Node, network: FlankNetwork) -> Node:
	var path := node.get_viewport().get_path_to(node)
	return network.get_viewport().get_node_or_null(path)
