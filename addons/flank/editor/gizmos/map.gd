@tool
extends "gizmo.gd"
## The rim of an RTS map. Selected, it outlines the cliffs and the roads of the last bake.

const LIFT := 0.15


func _init() -> void:
	super("FlankMapBaker", {"rim": Color("ffd500"), "reach": Color.RED, "reach_road": Color.CYAN})


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var baker := node as FlankMapBaker
	var far := Vector3(baker.size.x, LIFT, baker.size.y)
	var local := node.global_transform.affine_inverse()
	var rim := local * Transform3D(Basis(), far / 2.0) * Outline.box(far)
	if baker.map == null or not is_selected(node):
		return {"rim": rim}
	return {
		"rim": rim,
		"reach": local * _borders(baker.map, FlankBattleMap.TERRAIN_CLIFF),
		"reach_road": local * _borders(baker.map, FlankBattleMap.TERRAIN_ROAD),
	}


func _borders(map: FlankBattleMap, kind: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	var terrain := map.terrain
	var width := map.size.x
	for at in range(width, terrain.size()):
		var is_inside := terrain[at] == kind
		var corner := Vector3(at % width, LIFT, floorf(float(at) / width))
		if is_inside != (terrain[at - width] == kind):
			points.append_array([corner, corner + Vector3.RIGHT])
		if is_inside != (terrain[at - 1] == kind):
			points.append_array([corner, corner + Vector3.BACK])
	return points
