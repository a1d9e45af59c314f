@tool
extends RefCounted
## Puts generated anchors into a scene in place of the earlier ones, as one step of its history.

const HOLDER := "CoverAnchors"
## The metadata that marks an anchor as one that the next run replaces.
const GENERATED := &"flank_generated"


## Why `scene` cannot take anchors. Empty if it can.
static func refusal(scene: Node) -> String:
	if scene == null:
		return "Open a scene to generate cover anchors for."
	var holder := scene.get_node_or_null(HOLDER)
	if holder != null and holder is not Node3D:
		return "Rename the node %s: generated anchors need that name for a Node3D." % HOLDER
	return ""


## Takes over `anchors`, which have no parent, global transforms, and links to each other.
static func place(scene: Node, anchors: Array[FlankCoverAnchor]) -> void:
	var holder: Node3D = scene.get_node_or_null(HOLDER)
	var earlier := _generated_under(holder, scene)
	if anchors.is_empty() and earlier.is_empty():
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Generate Cover Anchors", UndoRedo.MERGE_DISABLE, scene)
	var to_holder := Transform3D.IDENTITY
	if holder == null:
		holder = Node3D.new()
		holder.name = HOLDER
		holder.top_level = true
		_record_addition(history, scene, holder, scene)
	else:
		to_holder = holder.global_transform.affine_inverse()

	_avoid_kept_names(anchors, holder, earlier)
	for anchor in earlier:
		history.add_do_method(holder, &"remove_child", anchor)
	for anchor in anchors:
		anchor.transform = to_holder * anchor.transform
		anchor.set_meta(GENERATED, true)
		_record_addition(history, holder, anchor, scene)
	# Undoing runs in this order too, so the new anchors have given up their names by now.
	for anchor in earlier:
		_record_return(history, anchor, scene)
	history.commit_action()


static func _generated_under(holder: Node, scene: Node) -> Array[Node]:
	if holder == null:
		return []
	return holder.get_children().filter(
		func(child: Node) -> bool: return child.has_meta(GENERATED) and child.owner == scene
	)


## Godot would rename an anchor whose name is taken, and links would then reach the wrong node.
static func _avoid_kept_names(
	anchors: Array[FlankCoverAnchor], holder: Node, leaving: Array[Node]
) -> void:
	var taken: Dictionary[String, bool] = {}
	for child in holder.get_children():
		if child not in leaving:
			taken[String(child.name)] = true
	var clashing := anchors.filter(func(anchor: Node) -> bool: return taken.has(anchor.name))
	for anchor in anchors:
		taken[String(anchor.name)] = true

	var renamed: Dictionary[NodePath, NodePath] = {}
	for anchor: Node in clashing:
		var number := 2
		while taken.has("%s_%d" % [anchor.name, number]):
			number += 1
		var old_link := NodePath("../" + anchor.name)
		anchor.name = "%s_%d" % [anchor.name, number]
		taken[String(anchor.name)] = true
		renamed[old_link] = NodePath("../" + anchor.name)
	for anchor in anchors:
		var links: Array[NodePath] = []
		for link: NodePath in anchor.links:
			links.append(renamed.get(link, link))
		anchor.links = links


static func _record_addition(
	history: EditorUndoRedoManager, parent: Node, node: Node, scene: Node
) -> void:
	history.add_do_method(parent, &"add_child", node, true)
	history.add_do_property(node, &"owner", scene)
	history.add_do_reference(node)
	history.add_undo_method(parent, &"remove_child", node)


static func _record_return(history: EditorUndoRedoManager, node: Node, scene: Node) -> void:
	history.add_undo_method(node.get_parent(), &"add_child", node, true)
	history.add_undo_method(node.get_parent(), &"move_child", node, node.get_index())
	for owned: Node in [node] + node.find_children("*"):
		if owned.owner == scene:
			history.add_undo_property(owned, &"owner", scene)
	history.add_undo_reference(node)
