@tool
extends "editor_case.gd"

const AnchorPlacement := preload("res://addons/flank/editor/anchor_placement.gd")


func test_the_button_lines_a_wall_with_anchors_that_are_saved():
	await open_scene()
	scene.position = Vector3(20, 0, 0)
	_add_box(Vector3(0, -0.5, 0), Vector3(20, 1, 20))
	_add_box(Vector3(0, 0.55, 0), Vector3(4, 1.1, 0.5))
	EditorInterface.edit_node(add(FlankWorld.new()))
	await settle()
	equal(controls(get_tree().root, "anchor_button.gd").size(), 2, "toolbar and inspector")

	controls(EditorInterface.get_inspector(), "anchor_button.gd")[0]._pressed()

	var anchors := scene.get_node("CoverAnchors").get_children()
	check(anchors.size() >= 2, "one on each long side")
	for anchor in anchors:
		near(anchor.global_position, Vector3(20, 0, 0), 3.0)
	var packed := PackedScene.new()
	packed.pack(scene)
	var copy := packed.instantiate()
	equal(copy.get_node("CoverAnchors").get_child_count(), anchors.size())
	copy.free()


func test_a_second_run_replaces_only_generated_anchors():
	await open_scene()
	AnchorPlacement.place(scene, _anchors(["A", "B"]))
	add(FlankCoverAnchor.new(), {name = "Mine"}, scene.get_node("CoverAnchors"))
	AnchorPlacement.place(scene, _anchors(["B", "C"]))
	equal(_names(), ["Mine", "B", "C"])


func test_undo_brings_back_the_earlier_anchors_and_at_last_removes_the_holder():
	await open_scene()
	var first := _anchors(["A", "B"])
	AnchorPlacement.place(scene, first)
	var marker := add(Marker3D.new(), {}, first[0])
	AnchorPlacement.place(scene, _anchors(["B"]))

	history_of(scene).undo()
	equal(_names(), ["A", "B"])
	equal([first[1].owner, marker.owner], [scene, scene])
	history_of(scene).undo()
	equal(scene.get_child_count(), 0)
	history_of(scene).redo()
	equal(_names(), ["A", "B"])


func test_links_follow_an_anchor_whose_name_was_taken():
	await open_scene()
	var holder := add(Node3D.new(), {name = "CoverAnchors", position = Vector3(0, 5, 0)})
	add(FlankCoverAnchor.new(), {name = "A"}, holder)
	var anchors := _anchors(["A", "A_2"])
	anchors[1].links = Array([^"../A"], TYPE_NODE_PATH, &"", null)
	AnchorPlacement.place(scene, anchors)
	equal(_names(), ["A", "A_3", "A_2"])
	equal(anchors[1].get_node(anchors[1].links[0]), anchors[0])
	equal(anchors[0].global_position, Vector3.ZERO, "where the holder is does not matter")


func test_a_scene_without_cover_is_left_alone():
	await open_scene()
	AnchorPlacement.place(scene, FlankCoverAnchor.generate(scene))
	equal(scene.get_child_count(), 0)


func test_a_missing_scene_or_a_holder_of_the_wrong_type_is_refused():
	await open_scene()
	equal(AnchorPlacement.refusal(scene), "")
	check("Open a scene" in AnchorPlacement.refusal(null))
	add(Node.new(), {name = "CoverAnchors"})
	check("Rename" in AnchorPlacement.refusal(scene))


func _add_box(at: Vector3, size: Vector3) -> void:
	var box := BoxShape3D.new()
	box.size = size
	add(CollisionShape3D.new(), {shape = box}, add(StaticBody3D.new(), {position = at}))


func _anchors(names: Array) -> Array[FlankCoverAnchor]:
	var anchors: Array[FlankCoverAnchor] = []
	for anchor_name in names:
		anchors.append(FlankCoverAnchor.new())
		anchors[-1].name = anchor_name
	return anchors


func _names() -> Array:
	return scene.get_node("CoverAnchors").get_children().map(func(child): return child.name)
