@tool
extends "gizmo.gd"
## A watcher's cone, with a handle for its range. Selected, it also shows how far off he hears
## each gait on concrete.

const STEPS := preload("../../presets/footsteps/stealth.tres")
const HEAD := Vector3(0.0, 1.65, 0.0)
const LIFT := Vector3(0.0, 0.05, 0.0)


func _init() -> void:
	super(
		"FlankPerception",
		{"eyes": Color("5df08a"), "reach": Color("5df08a"), "reach_of_hearing": Color("4fb4ff90")}
	)


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var senses: FlankPerception = node
	var eyes := _eyes(senses)
	var half := deg_to_rad(senses.half_angle_degrees)
	var cone := PackedVector3Array()
	var hearing := PackedVector3Array()
	var is_open := is_selected(node)
	for axis: Vector3 in [Vector3.UP, Vector3.RIGHT] if is_open else [Vector3.UP]:
		var edge := Vector3.FORWARD.rotated(axis, -half) * senses.sight_range
		cone += Outline.arc(eyes, edge, edge.rotated(axis, PI / 2.0), half * 2.0)
		cone += Outline.path([eyes + edge, eyes, eyes + edge.rotated(axis, half * 2.0)])
	if is_open and senses.hearing_weight > 0.0:
		for gait: String in ["sprint", "run", "walk", "crouch", "crawl"]:
			hearing += Outline.ring(LIFT, STEPS.get(gait + "_radius"))
	return {
		"eyes": Outline.arrow(eyes, eyes + Vector3.FORWARD * 0.6),
		"reach": cone,
		"reach_of_hearing": hearing,
	}


func handles(node: Node3D) -> PackedVector3Array:
	var senses: FlankPerception = node
	return [_eyes(senses) + Vector3.FORWARD * senses.sight_range]


func _get_handle_name(_gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Sight Range"


func _get_handle_value(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> Variant:
	return (gizmo.get_node_3d() as FlankPerception).sight_range


func _set_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var senses: FlankPerception = gizmo.get_node_3d()
	senses.sight_range = reach_along(senses, _eyes(senses), Vector3.FORWARD, camera, pointer)
	senses.update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	end_drag("Change Sight Range", gizmo.get_node_3d(), {&"sight_range": restore}, cancel)


static func _eyes(senses: FlankPerception) -> Vector3:
	return HEAD if senses.transform == Transform3D.IDENTITY else Vector3.ZERO
