extends FlankActor
## A player or a bot. The server keeps its name and score, and `replicated_properties` copies them.

var display_name := ""
var kills := 0
var deaths := 0

@onready var _tag: Label3D = $NameTag


func _process(_delta: float) -> void:
	_tag.text = display_name
	_tag.visible = is_alive() and ($Character as Node).get(&"shadow_only") == false
	_tag.position.y = view_transform.origin.y - global_position.y + 0.45
