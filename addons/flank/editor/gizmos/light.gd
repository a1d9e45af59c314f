@tool
extends "gizmo.gd"
## What a bullet must hit. Selected, it also shows how far this lamp alone makes lit, and dim.


func _init() -> void:
	super(
		"FlankLight",
		{"bulb": Color("ffe27a"), "reach_lit": Color("ffe27a"), "reach_dim": Color("8f86ff")}
	)


func lines(node: Node3D) -> Dictionary[String, PackedVector3Array]:
	var lamp: FlankLight = node
	var source := _source(lamp)
	if source == null or source is DirectionalLight3D:
		return {"bulb": Outline.capsule(Vector3.ZERO, lamp.bulb_radius, 0.0)}
	var place := lamp.global_transform.affine_inverse() * source.global_transform.orthonormalized()
	var drawing: Dictionary[String, PackedVector3Array] = {
		"bulb": place * Outline.capsule(Vector3.ZERO, lamp.bulb_radius, 0.0)
	}
	if is_selected(lamp) or is_selected(source):
		drawing["reach_lit"] = place * _shell(source, _reach(lamp, &"lit_from"))
		drawing["reach_dim"] = place * _shell(source, _reach(lamp, &"dark_below"))
	return drawing


static func _source(lamp: FlankLight) -> Light3D:
	for node: Node in [lamp.get_parent()] + lamp.get_children():
		if node is Light3D:
			return node
	return null


## Where the light has fallen to one of the world's thresholds.
static func _reach(lamp: FlankLight, threshold: StringName) -> float:
	return lamp.get_reach(_setting(lamp, threshold) - _setting(lamp, &"ambient_light"))


static func _setting(lamp: FlankLight, setting: StringName) -> float:
	var scene := lamp.owner if lamp.owner != null else lamp
	for node: Node in [scene] + scene.find_children("*", "FlankWorld"):
		if node is FlankWorld:
			return node.get(setting)
	return ClassDB.class_get_property_default_value(&"FlankWorld", setting)


static func _shell(source: Light3D, radius: float) -> PackedVector3Array:
	var spot := source as SpotLight3D
	if spot == null:
		return Outline.capsule(Vector3.ZERO, radius, 0.0)
	var rim := sin(deg_to_rad(spot.spot_angle)) * radius
	var end := Vector3.FORWARD * cos(deg_to_rad(spot.spot_angle)) * radius
	var pairs := Outline.arc(end, Vector3.RIGHT * rim, Vector3.UP * rim)
	for side: Vector3 in [Vector3.RIGHT * rim, Vector3.UP * rim]:
		pairs += Outline.path([end + side, Vector3.ZERO, end - side])
	return pairs
