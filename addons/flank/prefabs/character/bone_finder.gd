@tool
extends RefCounted
## Finds the bones of SkeletonProfileHumanoid in a skeleton with other names.
##
## Names find the hands, the feet and the head, and the hierarchy does most of the rest.

const SIDES: Array[String] = ["Left", "Right"]
## A model cannot be animated without these.
const REQUIRED: Array[String] = [
	"Hips",
	"Head",
	"LeftUpperArm",
	"LeftLowerArm",
	"LeftHand",
	"RightUpperArm",
	"RightLowerArm",
	"RightHand",
	"LeftUpperLeg",
	"LeftLowerLeg",
	"LeftFoot",
	"RightUpperLeg",
	"RightLowerLeg",
	"RightFoot",
]
## What rigs call each part, without the side and the number, the likeliest first.
const WORDS: Dictionary[String, String] = {
	"Hand": "hand wrist",
	"LowerArm": "lowerarm forearm armlower loarm elbow",
	"UpperArm": "upperarm armupper uparm arm shoulder",
	"Shoulder": "clavicle collar collarbone shoulder",
	"Foot": "foot ankle",
	"LowerLeg": "lowerleg leglower calf shin knee leg",
	"UpperLeg": "upperleg legupper upleg thigh leg hip",
	"Toes": "toes toe toebase ball",
	"Head": "head",
	"Neck": "neck necktwist",
}
## Words that rigging tools put in every name.
const NOISE := "mixamorig bip valve biped def cc base j c b m jnt joint bone bn bind character"

var _skeleton: Skeleton3D
## For each bone, its name without the side and the noise, and its side or an empty text.
var _words := PackedStringArray()
var _sides := PackedStringArray()
## The bones that move the mesh, or have such a bone under them. The others are a rig's controls.
var _candidates: Array[int] = []
var _found: Dictionary[String, int] = {}


## `skinned` lists the bones that a mesh is bound to.
func _init(skeleton: Skeleton3D, skinned: Array[int]) -> void:
	_skeleton = skeleton
	var boundaries := RegEx.create_from_string("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
	for bone: int in skeleton.get_bone_count():
		_read_name(boundaries.search_all(skeleton.get_bone_name(bone)))
	for bone in skinned:
		for each: int in [bone] + _ancestors(bone):
			if each not in _candidates:
				_candidates.append(each)
	_candidates.sort_custom(
		func(a: int, b: int) -> bool: return _ancestors(a).size() < _ancestors(b).size()
	)


## The index of each bone that it can find, by its name in the profile.
func find() -> Dictionary[String, int]:
	for side in SIDES:
		_find_limb(side, ["Hand", "LowerArm", "UpperArm"])
		_find_limb(side, ["Foot", "LowerLeg", "UpperLeg"])
		_note(side + "Shoulder", _named("Shoulder", side, _above(side + "UpperArm")))
		_note(side + "Toes", _named("Toes", side, _below(_found.get(side + "Foot", -1))))
	var chest := _fork(["LeftUpperArm", "RightUpperArm"])
	_note("Head", _named("Head", "", _candidates))
	if "Head" not in _found:
		_note("Head", _end_of_spine(chest))
	_note("Hips", _fork(["LeftUpperLeg", "RightUpperLeg", "Head"]))
	if "Hips" in _found and "Head" in _found and chest >= 0:
		_find_spine(chest)
	return _found


func _read_name(parts: Array[RegExMatch]) -> void:
	var side := ""
	var word := ""
	for part in parts:
		var text := part.get_string().to_lower()
		if text in ["l", "left", "lf"]:
			side = "Left"
		elif text in ["r", "right", "rt"]:
			side = "Right"
		elif text not in NOISE.split(" "):
			word += text
	_words.append(word)
	_sides.append(side)


## `parts` go from the end of the limb inward.
func _find_limb(side: String, parts: Array[String]) -> void:
	var bone := _named(parts[0], side, _candidates)
	_note(side + parts[0], bone)
	for part: String in parts.slice(1):
		var above := _candidates if bone < 0 else _ancestors(bone)
		var next := _named(part, side, above)
		if next < 0 and bone >= 0 and not above.is_empty() and _sides[above[-1]] == side:
			next = above[-1]
		bone = next
		_note(side + part, bone)


## However short the spine, the bone that carries the arms is the upper chest.
func _find_spine(chest: int) -> void:
	var trunk := _above("Head").slice(_above("Hips").size() + 1) as Array[int]
	var top := trunk.find(chest)
	# Some rigs hang the arms from the neck.
	if top >= 0 and _words[chest] == "neck":
		top -= 1
	if top + 1 < trunk.size():
		var neck := _named("Neck", "", trunk.slice(top + 1))
		_note("Neck", neck if neck >= 0 else trunk[top + 1])
	if top >= 0:
		_note("UpperChest", trunk[top])
	if top >= 1:
		_note("Spine", trunk[0])
	if top >= 2:
		_note("Chest", trunk[top - 1])


## For a rig that numbers its neck and head as the last bones of the spine.
func _end_of_spine(chest: int) -> int:
	var end := -1
	for bone in _below(chest):
		if _words[bone] == "spine":
			end = bone
	return end


func _note(profile_name: String, bone: int) -> void:
	if bone >= 0:
		_found[profile_name] = bone


## The first of some bones that has one of a part's names, or -1.
func _named(part: String, side: String, among: Array[int]) -> int:
	var words := WORDS[part].split(" ")
	for word in words:
		for bone in among:
			if _sides[bone] == side and _words[bone] == word and bone not in _found.values():
				return bone
	return -1


## The last bone that several found ones hang from, or -1.
func _fork(profile_names: Array[String]) -> int:
	var known := profile_names.filter(func(each: String) -> bool: return each in _found)
	var fork := -1
	if known.size() > 1:
		for bone in _above(known[0]):
			if known.all(func(each: String) -> bool: return bone in _above(each)):
				fork = bone
	return fork


func _above(profile_name: String) -> Array[int]:
	return _ancestors(_found.get(profile_name, -1))


func _below(top: int) -> Array[int]:
	return _candidates.filter(func(bone: int) -> bool: return top in _ancestors(bone))


## From the root down to its parent.
func _ancestors(bone: int) -> Array[int]:
	var all: Array[int] = []
	while bone >= 0 and _skeleton.get_bone_parent(bone) >= 0:
		bone = _skeleton.get_bone_parent(bone)
		all.push_front(bone)
	return all
