@tool
extends RefCounted
## Makes any rigged humanoid fit clips that were made for SkeletonProfileHumanoid.
##
## The skeleton is rebuilt with the profile's names and axes, and each skin is bound to it anew. So
## the meshes are shared with the model, and playing a clip costs no more than on the mannequin.

const BoneFinder := preload("bone_finder.gd")
const TPose := preload("t_pose.gd")

const SKELETON_NAME := &"GeneralSkeleton"
## The legs that the clips were made for, in metres: their length, the ankle's height over the
## floor, and the height of the hips over the thighs.
const LEG_LENGTH := 0.86
const ANKLE_HEIGHT := 0.08
const HIPS_RISE := 0.06
const SPINE: Array[String] = ["Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"]
const CACHE := &"flank_retargeted"

## A Skeleton3D with the model's meshes under it, or null if there is a problem.
var scene: PackedScene
## Why the model cannot be used, or an empty text.
var problem := ""

var _profile: SkeletonProfileHumanoid
var _skeleton: Skeleton3D
var _meshes: Array[MeshInstance3D] = []
var _bones: Dictionary[String, int]
## For each of the model's bones, by its index there, and then for each that is added.
var _names := PackedStringArray()
var _parents := PackedInt32Array()
var _rests: Array[Transform3D] = []


## With a `height` of 0, a model of a human size keeps it.
func _init(model: PackedScene, height := 0.0) -> void:
	var cache: Dictionary = model.get_meta(CACHE, {})
	scene = cache.get(height)
	if scene != null:
		return
	var root := model.instantiate()
	problem = _read(root)
	if problem:
		problem = "%s %s" % [model.resource_path if model.resource_path else "The model", problem]
	else:
		scene = _convert(height)
	root.free()
	# In the editor a model can be imported again, and a scene's metadata can be saved.
	if scene != null and not Engine.is_editor_hint():
		cache[height] = scene
		model.set_meta(CACHE, cache)


func _read(root: Node) -> String:
	for mesh: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		var skeleton := mesh.get_node_or_null(mesh.skeleton) as Skeleton3D
		if skeleton == null or mesh.mesh == null or mesh.skin == null:
			continue
		if _skeleton == null or skeleton.get_bone_count() > _skeleton.get_bone_count():
			_skeleton = skeleton
			_meshes.clear()
		if skeleton == _skeleton and mesh.skin.get_bind_count() > 0:
			_meshes.append(mesh)
	if _meshes.is_empty():
		return "has no mesh that is skinned to a Skeleton3D. Choose a rigged model."
	var skinned: Array[int] = []
	for mesh in _meshes:
		for bind: int in mesh.skin.get_bind_count():
			skinned.append(TPose.bound_bone(_skeleton, mesh.skin, bind))
	_bones = BoneFinder.new(_skeleton, skinned.filter(_is_bone)).find()
	var missing := BoneFinder.REQUIRED.filter(func(each: String) -> bool: return each not in _bones)
	if missing.is_empty():
		return ""
	return (
		"has no bone that Flank can take for %s. " % ", ".join(missing)
		+ "Give its Skeleton3D a Bone Map in the advanced import settings."
	)


func _is_bone(bone: int) -> bool:
	return bone >= 0 and bone < _skeleton.get_bone_count()


func _convert(height: float) -> PackedScene:
	_profile = SkeletonProfileHumanoid.new()
	var pose := TPose.new(_skeleton, _meshes, _bones, height)
	var thighs := (pose.place("LeftUpperLeg") + pose.place("RightUpperLeg")) / 2.0
	var ankle_height := pose.place("LeftFoot").y
	var leg_scale := (thighs.y - ankle_height) / LEG_LENGTH
	# A clip's heights are scaled with the legs, and this makes up for feet that are not.
	var floor_height := ankle_height - ANKLE_HEIGHT * leg_scale
	_copy_bones(pose)
	_rests[_bones["Hips"]].origin = thighs + Vector3.UP * HIPS_RISE * leg_scale
	_complete_spine()
	for side in BoneFinder.SIDES:
		_complete_side(side)
	_add("Root", Vector3.UP * floor_height)
	_take_profile()
	var result := _build_skeleton()
	result.motion_scale = leg_scale
	_move_meshes(result, pose)
	_move_props(result, pose)
	for node in result.find_children("*", "", true, false):
		node.scene_file_path = ""
		node.owner = result
	var packed := PackedScene.new()
	packed.pack(result)
	result.free()
	return packed


func _copy_bones(pose: TPose) -> void:
	for bone: int in _skeleton.get_bone_count():
		_names.append(_skeleton.get_bone_name(bone))
		_parents.append(_skeleton.get_bone_parent(bone))
		_rests.append(Transform3D(Basis.IDENTITY, pose.poses[bone].origin))


func _place(profile_name: String) -> Vector3:
	return _rests[_bones[profile_name]].origin


## Adds a bone that moves no vertex, so that the rotations of a clip add up as meant.
func _add(profile_name: String, place: Vector3) -> void:
	_bones[profile_name] = _names.size()
	_names.append(profile_name)
	_parents.append(-1)
	_rests.append(Transform3D(Basis.IDENTITY, place))


func _complete_spine() -> void:
	for index: int in range(SPINE.size() - 2, 0, -1):
		if SPINE[index] in _bones:
			continue
		var below := index - 1
		while SPINE[below] not in _bones:
			below -= 1
		var share := 0.85 if SPINE[index] == "Neck" else 0.5
		_add(SPINE[index], _place(SPINE[below]).lerp(_place(SPINE[index + 1]), share))


func _complete_side(side: String) -> void:
	if side + "Shoulder" not in _bones:
		_add(side + "Shoulder", _place(side + "UpperArm") * Vector3(0.3, 1.0, 1.0))
	if side + "Toes" not in _bones:
		var ankle := _place(side + "Foot")
		_add(side + "Toes", ankle + Vector3(0.0, -0.6, 1.6) * ankle.y)


## No clip moves a bone that is not in the profile, so one inside a chain can hang beside it.
func _take_profile() -> void:
	for bone in _names.size():
		if _profile.find_bone(_names[bone]) >= 0:
			_names[bone] += "_own"
	for profile_name in _bones:
		var bone := _bones[profile_name]
		var entry := _profile.find_bone(profile_name)
		_names[bone] = profile_name
		_parents[bone] = _bones.get(_profile.get_bone_parent(entry), -1)
		while entry >= 0:
			_rests[bone].basis = _profile.get_reference_pose(entry).basis * _rests[bone].basis
			entry = _profile.find_bone(_profile.get_bone_parent(entry))
		_rests[bone] = _rests[bone].orthonormalized()


## The profile's bones come first, so the index that a BoneAttachment3D saves suits every model.
func _build_skeleton() -> Skeleton3D:
	var result := Skeleton3D.new()
	result.name = SKELETON_NAME
	result.transform = _rests[_bones["Root"]]
	for entry in _profile.bone_size:
		_append(result, _bones.get(_profile.get_bone_name(entry), -1))
	for bone in _names.size():
		_append(result, bone)
	result.reset_bone_poses()
	return result


## Godot's ragdolls pose bones in the order of their indices, so each comes after its parent.
func _append(result: Skeleton3D, bone: int) -> void:
	if bone < 0 or result.find_bone(_names[bone]) >= 0:
		return
	var parent := _parents[bone]
	_append(result, parent)
	var index := result.add_bone(_names[bone])
	var above := result.transform
	if parent >= 0:
		above = _rests[parent]
		result.set_bone_parent(index, result.find_bone(_names[parent]))
	result.set_bone_rest(index, above.affine_inverse() * _rests[bone])


## From the space of one of the model's bones to that of the bone which replaces it.
func _to_new_bone(bone: int, pose: TPose) -> Transform3D:
	return _rests[bone].affine_inverse() * pose.poses[bone]


func _move_meshes(result: Skeleton3D, pose: TPose) -> void:
	var skins: Dictionary[Skin, Skin] = {}
	for mesh in _meshes:
		if mesh.skin not in skins:
			skins[mesh.skin] = _bind_anew(mesh.skin, pose)
		mesh.skin = skins[mesh.skin]
		mesh.transform = Transform3D.IDENTITY
		mesh.skeleton = ^".."
		_adopt(result, mesh)


func _bind_anew(old: Skin, pose: TPose) -> Skin:
	var skin := Skin.new()
	for bind: int in old.get_bind_count():
		var bone := maxi(TPose.bound_bone(_skeleton, old, bind), 0)
		skin.add_named_bind(_names[bone], _to_new_bone(bone, pose) * old.get_bind_pose(bind))
	return skin


## A helmet or a cape stays on its bone. What a hand holds is hidden, since the weapon goes there.
func _move_props(result: Skeleton3D, pose: TPose) -> void:
	for holder: BoneAttachment3D in _skeleton.find_children("*", "BoneAttachment3D", false, false):
		var bone := _skeleton.find_bone(holder.bone_name)
		if bone < 0:
			continue
		for prop: Node3D in holder.find_children("*", "Node3D", false, false):
			prop.transform = _to_new_bone(bone, pose) * prop.transform
		holder.visible = holder.visible and not _is_in_hand(bone)
		_adopt(result, holder)
		holder.bone_name = _names[bone]


func _is_in_hand(bone: int) -> bool:
	while bone >= 0 and _names[bone] not in ["LeftHand", "RightHand"]:
		bone = _parents[bone]
	return bone >= 0


func _adopt(parent: Node, child: Node) -> void:
	for node: Node in [child] + child.find_children("*", "", true, false):
		node.owner = null
	child.get_parent().remove_child(child)
	parent.add_child(child, true)
