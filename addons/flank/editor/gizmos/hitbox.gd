@tool
extends "gizmo.gd"
## A hitbox's shape, in the colour of its zone.

const MATERIALS: Dictionary[int, String] = {
	FlankHitbox.ZONE_HEAD: "head",
	FlankHitbox.ZONE_CHEST: "chest",
	FlankHitbox.ZONE_LIMB: "limb",
}


func _init() -> void:
	super(
		"FlankHitbox", {"head": Color("f05050"), "chest": Color("f0a04a"), "limb": Color("e8e060")}
	)


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var hitbox: FlankHitbox = node
	var size := hitbox.size
	var outline := Outline.box(size)
	match hitbox.shape:
		FlankHitbox.SHAPE_SPHERE:
			outline = Outline.capsule(Vector3.ZERO, size.x / 2.0, size.x)
		FlankHitbox.SHAPE_CAPSULE:
			outline = Outline.capsule(Vector3.ZERO, size.x / 2.0, size.y)
	return {MATERIALS[hitbox.zone]: outline}
