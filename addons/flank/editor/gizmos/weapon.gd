@tool
extends "gizmo.gd"
## How far the primary fire mode of the selected weapon reaches.


func _init() -> void:
	super("FlankWeapon", {"reach": Color("f05050")})


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	if node not in EditorInterface.get_selection().get_selected_nodes():
		return {}
	var weapon: FlankWeapon = node
	# An empty slot stands for the defaults.
	var mode: FlankFireMode = weapon.definition.primary if weapon.definition != null else null
	if mode == null:
		mode = FlankFireMode.new()
	var end := weapon.global_position - weapon.global_basis.z.normalized() * mode.max_range
	return {"reach": Outline.arrow(Vector3.ZERO, weapon.to_local(end))}
