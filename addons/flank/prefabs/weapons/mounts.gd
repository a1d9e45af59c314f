extends RefCounted
## Puts the scenes of a weapon's attachments on its model.
##
## Each goes at the model's Marker3D of its slot, such as GripMount, or else where it would be on a
## rifle of that length.

const SLOTS: Array[String] = ["Sight", "Barrel", "Underbarrel", "Magazine", "Grip", "Stock"]
## How far the axis of a sight is over its foot.
const SIGHT_HEIGHT := 0.04


## Says whether anything changed. It is cheap while nothing does.
static func fit(model: Node3D, attachments: Array[FlankAttachment]) -> bool:
	if model == null or model.get_meta(&"attachments", []) == attachments:
		return false
	for old: Node in model.get_meta(&"mounted", []):
		old.free()
	var mounted: Array[Node] = []
	for attachment in attachments:
		if attachment != null and attachment.scene != null:
			var mount := Node3D.new()
			mount.add_child(attachment.scene.instantiate())
			_place(mount, model, attachment.slot)
			mounted.append(mount)
	model.set_meta(&"attachments", attachments.duplicate())
	model.set_meta(&"mounted", mounted)
	return true


static func _place(mount: Node3D, model: Node3D, slot: int) -> void:
	var marker := model.find_child(SLOTS[slot] + "Mount", true, false)
	if marker != null:
		marker.add_child(mount)
		return
	var muzzle := _marker(model, "Muzzle", Vector3.FORWARD * 0.5)
	var eye := _marker(model, "Sight", Vector3.UP * 0.075)
	var places: Array[Vector3] = [
		Vector3(eye.x, eye.y - SIGHT_HEIGHT, -0.03),
		muzzle,
		Vector3(0.0, -0.022, muzzle.z * 0.72),
		Vector3(0.0, -0.13, muzzle.z * 0.17),
		Vector3(0.0, -0.028, muzzle.z * 0.55),
		Vector3(0.0, -0.01, muzzle.z * -0.3),
	]
	mount.position = places[slot]
	# In a first-person scene, Rig is what the animations move.
	(model.get_node(^"Rig") if model.has_node(^"Rig") else model).add_child(mount)


static func _marker(model: Node3D, title: String, fallback: Vector3) -> Vector3:
	var marker := model.find_child(title, true, false) as Node3D
	return fallback if marker == null else model.to_local(marker.global_position)
