extends SceneTree
## Fits the mannequin's hitboxes again: godot --headless --script tools/bake_hitboxes.gd

const CHARACTER := "res://addons/flank/prefabs/character.tscn"
const RIG := "res://addons/flank/prefabs/character/hitbox_rig.tres"


func _initialize() -> void:
	var actor := FlankActor.new()
	actor.add_child((load(CHARACTER) as PackedScene).instantiate())
	await process_frame
	root.add_child(actor)
	var rig := (actor.get_node("Character/Animator") as FlankAnimator).fit_hitboxes()
	quit(FAILED if rig == null else ResourceSaver.save(rig, RIG))
