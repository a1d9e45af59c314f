@tool
extends RefCounted
## Writes, beside a rigged model, its hitboxes and a scene for each prefab that wears it.

const Retarget := preload("../prefabs/character/retarget.gd")

const CHARACTER := "res://addons/flank/prefabs/character.tscn"
## The ending of each scene's name, and the prefab that it inherits. Each needs a Motor and a
## Character as its children.
const PREFABS: Dictionary[String, String] = {
	"player": "res://addons/flank/prefabs/third_person_player.tscn",
	"guard": "res://addons/flank/prefabs/guard.tscn",
	"fighter": "res://addons/flank/prefabs/fighter.tscn",
	"enemy": "res://addons/flank/prefabs/enemies/rifleman.tscn",
}
## Only the editor's own commands can make an inherited scene, so it is written as text.
const SCENE := """[gd_scene format=3]

[ext_resource type="PackedScene" path="{prefab}" id="1_prefab"]
[ext_resource type="PackedScene" path="{model}" id="2_model"]
[ext_resource type="FlankHitboxRig" path="{rig}" id="3_rig"]

[node name="{name}" instance=ExtResource("1_prefab")]

[node name="Motor" parent="."]
radius = {radius}
standing_height = {standing}
crouched_height = {crouched}
prone_height = {prone}

[node name="Character" parent="."]
model = ExtResource("2_model")

[node name="Animator" parent="Character"]
hitbox_rig = ExtResource("3_rig")

[editable path="Character"]
"""
## The motor's usual radius. A capsule is never lower than it is wide, so a small body gets less.
const RADIUS := 0.35

## The files that `write` wrote, and the scenes that it left alone, which may have been edited.
var written := PackedStringArray()
var kept := PackedStringArray()

var _model_path: String


func _init(model_path: String) -> void:
	_model_path = model_path


## Returns what went wrong, or an empty text. The model is posed for a moment under `host`,
## which must be in the tree.
func write(host: Node) -> String:
	var model: PackedScene = null
	if ResourceLoader.exists(_model_path, "PackedScene"):
		model = load(_model_path) as PackedScene
	if model == null:
		return "%s is not imported as a scene." % _model_path
	var problem := Retarget.new(model).problem
	if problem:
		return problem
	var rig := _fit(model, host)
	if rig == null:
		return "%s could not be fitted with hitboxes. The log says why." % _model_path
	problem = _save_rig(rig)
	for ending in PREFABS:
		if not problem:
			problem = _save_scene(ending, rig)
	return problem


func _path(ending: String) -> String:
	return "%s_%s" % [_model_path.get_basename(), ending]


func _fit(model: PackedScene, host: Node) -> FlankHitboxRig:
	var stage := SubViewport.new()
	stage.own_world_3d = true
	var actor := FlankActor.new()
	var character := (load(CHARACTER) as PackedScene).instantiate()
	character.set(&"model", model)
	actor.add_child(character)
	stage.add_child(actor)
	host.add_child(stage)
	var rig := (character.get_node(^"Animator") as FlankAnimator).fit_hitboxes()
	stage.free()
	return rig


func _save_rig(rig: FlankHitboxRig) -> String:
	var path := _path("hitboxes.tres")
	if ResourceLoader.exists(path):
		var old := load(path) as FlankHitboxRig
		if old != null:
			rig.head_scale = old.head_scale
			rig.body_scale = old.body_scale
	var error := ResourceSaver.save(rig, path)
	if error != OK:
		return "Cannot write %s: %s." % [path, error_string(error)]
	# The scenes that are open hold the old rig.
	ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	written.append(path)
	return ""


func _save_scene(ending: String, rig: FlankHitboxRig) -> String:
	var path := _path(ending + ".tscn")
	if FileAccess.file_exists(path):
		kept.append(path)
		return ""
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return "Cannot write %s: %s." % [path, error_string(FileAccess.get_open_error())]
	var prone := rig.get_height(FlankMotor.STANCE_PRONE)
	var values := {
		"prefab": PREFABS[ending],
		"model": _model_path.c_escape(),
		"rig": _path("hitboxes.tres").c_escape(),
		"name": path.get_file().get_basename().to_pascal_case().validate_node_name(),
		"radius": "%.2f" % minf(RADIUS, prone / 2.0),
		"standing": "%.2f" % rig.get_height(FlankMotor.STANCE_STANDING),
		"crouched": "%.2f" % rig.get_height(FlankMotor.STANCE_CROUCHED),
		"prone": "%.2f" % prone,
	}
	file.store_string(SCENE.format(values))
	file.close()
	written.append(path)
	return ""
