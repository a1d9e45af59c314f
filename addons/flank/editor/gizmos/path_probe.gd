@tool
extends "gizmo.gd"
## A probe's walker and target. While it is selected, also the mesh around it, its path and the gap
## that ends that.

const GROUNDS: Dictionary[String, int] = {
	"reach_plain": FlankPathProbe.GROUND_PLAIN,
	"reach_costly": FlankPathProbe.GROUND_COSTLY,
	"reach_low": FlankPathProbe.GROUND_LOW,
	"reach_forbidden": FlankPathProbe.GROUND_FORBIDDEN,
}
const LIFT := Vector3.UP * 0.1
const TEXT_HEIGHT := 1.6


func _init() -> void:
	super(
		"FlankPathProbe",
		{
			"walker": Color("f0f0f0"),
			"reach_plain": Color("2fb7c9", 0.5),
			"reach_costly": Color("ffa630"),
			"reach_low": Color("c58cf5"),
			"reach_forbidden": Color("b03030"),
			"reach_path": Color("d61fd6"),
			"reach_gap": Color("ff3b30"),
			"text": Color("ff3b30"),
		}
	)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	super(gizmo)
	var probe: FlankPathProbe = gizmo.get_node_3d()
	if not is_selected(probe):
		return
	var gap := probe.find_path_gap()
	var text := TextMesh.new()
	text.text = verdict(probe)
	text.depth = 0.0
	text.pixel_size = 0.035
	var paint := get_material("text" + SELECTED, gizmo)
	paint.billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED
	var place := probe.target if gap == null else probe.to_local(gap.near_side)
	gizmo.add_mesh(text, paint, Transform3D(Basis.IDENTITY, place + Vector3.UP * TEXT_HEIGHT))


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var probe: FlankPathProbe = node
	var middle := Vector3.UP * probe.standing_height / 2.0
	var walker := Outline.capsule(middle, probe.radius, probe.standing_height)
	var drawing: Dictionary[String, PackedVector3Array] = {
		"walker": walker + Outline.ring(probe.target, probe.radius)
	}
	var path := probe.plan_path() if is_selected(probe) else null
	if path == null:
		return drawing
	var to_local := probe.global_transform.affine_inverse()
	for material in GROUNDS:
		drawing[material] = to_local * probe.get_mesh_lines(GROUNDS[material])
	var corners := PackedVector3Array([probe.global_position]) + path.corners
	drawing.reach_path = to_local.translated(LIFT) * Outline.path(corners)
	drawing.reach_gap = PackedVector3Array()
	var gap := probe.find_path_gap()
	if gap != null:
		var marks := PackedVector3Array([gap.near_side, gap.far_side])
		marks += Outline.ring(gap.near_side, 0.2) + Outline.ring(gap.far_side, 0.2)
		drawing.reach_gap = to_local.translated(LIFT) * marks
	return drawing


## The length of the way, or why there is none.
func verdict(probe: FlankPathProbe) -> String:
	var gap := probe.find_path_gap()
	var path := probe.plan_path()
	if gap != null:
		return gap.text
	return "" if path == null else "%.1f m" % path.length


func handles(node: Node3D) -> PackedVector3Array:
	return [(node as FlankPathProbe).target]


func _get_handle_name(_gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Target"


func _get_handle_value(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> Variant:
	return (gizmo.get_node_3d() as FlankPathProbe).target


## The handle lands on the collider under the pointer, or else stays at its height.
func _set_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, camera: Camera3D, pointer: Vector2
) -> void:
	var probe: FlankPathProbe = gizmo.get_node_3d()
	var eye := camera.project_ray_origin(pointer)
	var way := camera.project_ray_normal(pointer)
	var ray := PhysicsRayQueryParameters3D.create(eye, eye + way * camera.far)
	var level := Plane(Vector3.UP, probe.to_global(probe.target))
	var hit := probe.get_world_3d().direct_space_state.intersect_ray(ray)
	var place: Variant = hit.get("position", level.intersects_ray(eye, way))
	if place != null:
		probe.target = probe.to_local(place).snappedf(FINE_STEP)


func _commit_handle(
	gizmo: EditorNode3DGizmo, _id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	end_drag("Move Probe Target", gizmo.get_node_3d(), {&"target": restore}, cancel)
