@tool
extends "gizmo.gd"
## An actor's capsule, eye, facing and hitboxes, and how far it reaches for cover.

const FACING_LENGTH := 0.8


func _init() -> void:
	super(
		"FlankActor",
		{
			"capsule": Color("1e8fff"),
			"eye": Color("f5f5f5"),
			"hitboxes": Color("ff8a1e"),
			"reach": Color("00d26a"),
		}
	)


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var actor: FlankActor = node
	var eye := actor.to_local(actor.eye_transform.origin)
	var facing := Outline.arrow(eye, eye + Vector3.FORWARD * FACING_LENGTH)
	var drawing: Dictionary[String, PackedVector3Array] = {
		"eye": Outline.ring(eye, 0.04) + facing,
		"hitboxes": actor.get_debug_lines(),
	}
	for child in actor.get_children():
		if child is FlankMotor:
			var height: float = child.standing_height
			drawing.capsule = Outline.capsule(Vector3.UP * height / 2.0, child.radius, height)
		elif child is FlankCover:
			drawing.reach = Outline.ring(Vector3.UP * 0.02, child.snap_radius)
	return drawing
