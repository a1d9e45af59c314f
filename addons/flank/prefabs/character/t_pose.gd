@tool
extends RefCounted
## Stands a skeleton in a T-pose at the origin, facing +Z, in metres.
##
## It starts from the pose that the mesh was bound in, because a file's rest pose can be a frame of
## any clip.

## A model whose height is outside these, in metres, is scaled to the usual one.
const SHORTEST := 1.0
const TALLEST := 2.0
const USUAL_HEIGHT := 1.8
## How far each joint of a finger is closed, in degrees.
const FINGER_CURL := 48.0
const FINGERS: Array[String] = ["index", "middle", "ring", "pinky", "little", "finger"]

## Each bone in the model's space.
var poses: Array[Transform3D] = []

var _skeleton: Skeleton3D
var _bones: Dictionary[String, int]


## `bones` is what a BoneFinder found. With a `height` of 0, a model of a human size keeps it.
func _init(
	skeleton: Skeleton3D,
	meshes: Array[MeshInstance3D],
	bones: Dictionary[String, int],
	height: float
) -> void:
	_skeleton = skeleton
	_bones = bones
	_read_bind_pose(meshes)
	_face_forward()
	var bounds := _bounds(meshes)
	if height == 0.0:
		var is_human := bounds.size.y >= SHORTEST and bounds.size.y <= TALLEST
		height = bounds.size.y if is_human else USUAL_HEIGHT
	var scale := height / bounds.size.y
	var ankle_height := (place("LeftFoot").y - bounds.position.y) * scale
	_move_all(Transform3D(Basis.from_scale(Vector3.ONE * scale)))
	_straighten("Left", Vector3.RIGHT)
	_straighten("Right", Vector3.LEFT)
	var middle := (place("LeftUpperLeg") + place("RightUpperLeg")) / 2.0
	var origin := Vector3(middle.x, place("LeftFoot").y - ankle_height, middle.z)
	_move_all(Transform3D(Basis.IDENTITY, -origin))


## The bone that an entry of a skin is bound to, or -1.
static func bound_bone(skeleton: Skeleton3D, skin: Skin, bind: int) -> int:
	var bone_name := skin.get_bind_name(bind)
	return skeleton.find_bone(bone_name) if bone_name else skin.get_bind_bone(bind)


func place(profile_name: String) -> Vector3:
	return poses[_bones[profile_name]].origin


func _read_bind_pose(meshes: Array[MeshInstance3D]) -> void:
	var skin := meshes[0].skin
	for mesh in meshes:
		if mesh.skin.get_bind_count() > skin.get_bind_count():
			skin = mesh.skin
	var bound: Dictionary[int, Transform3D] = {}
	for bind: int in skin.get_bind_count():
		bound[bound_bone(_skeleton, skin, bind)] = skin.get_bind_pose(bind).affine_inverse()
	bound.erase(-1)
	var anchor: int = _bones["Hips"] if _bones["Hips"] in bound else bound.keys()[0]
	var to_mesh := bound[anchor] * _skeleton.get_bone_global_rest(anchor).affine_inverse()
	poses.resize(_skeleton.get_bone_count())
	for root in _skeleton.get_parentless_bones():
		for bone in _branch(root):
			var parent := _skeleton.get_bone_parent(bone)
			var above := to_mesh if parent < 0 else poses[parent]
			poses[bone] = bound.get(bone, above * _skeleton.get_bone_rest(bone))
	var scale := 1.0 / to_mesh.basis.get_scale().abs().y
	var node: Node = _skeleton
	while node is Node3D:
		scale *= absf((node as Node3D).scale.y)
		node = node.get_parent()
	_move_all(Transform3D(Basis.from_scale(Vector3.ONE * scale)))


func _face_forward() -> void:
	var up := _nearest_axis(place("Head") - (place("LeftFoot") + place("RightFoot")) / 2.0)
	var left := _nearest_axis((place("LeftUpperArm") - place("RightUpperArm")).slide(up))
	_move_all(Transform3D(Basis(left, up, left.cross(up)).transposed()))


func _nearest_axis(direction: Vector3) -> Vector3:
	var axis := direction.abs().max_axis_index()
	return Basis.IDENTITY[axis] * (-1.0 if direction[axis] < 0.0 else 1.0)


func _bounds(meshes: Array[MeshInstance3D]) -> AABB:
	var bounds := AABB(place("Hips"), Vector3.ZERO)
	for mesh in meshes:
		var bone := bound_bone(_skeleton, mesh.skin, 0)
		if bone >= 0:
			bounds = bounds.merge(poses[bone] * mesh.skin.get_bind_pose(0) * mesh.mesh.get_aabb())
	return bounds


func _straighten(side: String, outward: Vector3) -> void:
	_point(side + "UpperArm", side + "LowerArm", outward)
	_point(side + "LowerArm", side + "Hand", outward)
	var foot := _bones[side + "Foot"]
	var flat := poses[foot].basis
	_point(side + "UpperLeg", side + "LowerLeg", Vector3.DOWN)
	_point(side + "LowerLeg", side + "Foot", Vector3.DOWN)
	_turn(foot, flat * poses[foot].basis.inverse())
	# The clips have no tracks for fingers, so they rest closed, as around a grip.
	var curl := Basis(outward.cross(Vector3.DOWN), deg_to_rad(FINGER_CURL))
	for bone: int in _branch(_bones[side + "Hand"]).slice(1):
		if _is_finger(_skeleton.get_bone_name(bone).to_lower()):
			_turn(bone, curl)


func _is_finger(bone_name: String) -> bool:
	if "thumb" in bone_name or "metacarpal" in bone_name or "palm" in bone_name:
		return false
	return FINGERS.any(func(finger: String) -> bool: return finger in bone_name)


func _point(pivot: String, tip: String, direction: Vector3) -> void:
	_turn(_bones[pivot], Basis(Quaternion(place(pivot).direction_to(place(tip)), direction)))


## Turns a bone about its origin, with all that hangs from it.
func _turn(top: int, rotation: Basis) -> void:
	var pivot := poses[top].origin
	var turn := Transform3D(rotation, pivot - rotation * pivot)
	for bone in _branch(top):
		poses[bone] = turn * poses[bone]


func _move_all(transform: Transform3D) -> void:
	for bone in poses.size():
		poses[bone] = transform * poses[bone]


## A bone and all under it, each after its parent.
func _branch(top: int) -> Array[int]:
	var bones: Array[int] = [top]
	for child in _skeleton.get_bone_children(top):
		bones.append_array(_branch(child))
	return bones
