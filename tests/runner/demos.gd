extends RefCounted
## Opens each demo of the showcase, and sets it going.

const SCENES := [
	"res://scenes/launcher/launcher.tscn",
	"res://scenes/range/range.tscn",
	"res://scenes/mansion/mansion.tscn",
	"res://scenes/campaign/campaign.tscn",
	"res://scenes/campaign/harbour.tscn",
	"res://scenes/campaign/relay.tscn",
	"res://scenes/house/house.tscn",
	"res://scenes/depot/depot.tscn",
	"res://scenes/battle/battle.tscn",
	"res://scenes/online/online.tscn",
	"res://scenes/arena/arena.tscn",
	"res://scenes/own_controller/yard.tscn",
]


static func open(tree: SceneTree, path: String) -> Node:
	tree.change_scene_to_file(path)
	await tree.scene_changed
	var demo := tree.current_scene
	await start(demo)
	return demo


static func start(demo: Node) -> void:
	var tree := demo.get_tree()
	await frames(tree, 5)
	for node in demo.find_children("*"):
		if node is FlankMatch and not node.rulesets.is_empty():
			node.ruleset = node.rulesets[0]
			node.start()
		elif node is FlankLockstep:
			node.start_local(null)
		elif node is FlankWeapon and node.get_parent() is FlankActor:
			node.pull_trigger()
	await frames(tree, 15)


static func close(tree: SceneTree) -> void:
	tree.unload_current_scene()
	tree.paused = false
	Engine.time_scale = 1.0
	await frames(tree, 3)


static func frames(tree: SceneTree, count: int) -> void:
	for frame in count:
		await tree.process_frame
