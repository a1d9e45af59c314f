extends MeshInstance3D
## Darkens whatever the camera sees by the fog of war, so the level's own materials need no change.

@export var view: FlankBattleView


func _ready() -> void:
	var material := ShaderMaterial.new()
	material.shader = preload("shaders/fog.gdshader")
	material.render_priority = 1
	material.set_shader_parameter(&"fog", view.get_fog_texture())
	material_override = material
	mesh = QuadMesh.new()
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	extra_cull_margin = 16384.0


func _process(_delta: float) -> void:
	visible = view.find_lockstep().viewing_player >= 0
