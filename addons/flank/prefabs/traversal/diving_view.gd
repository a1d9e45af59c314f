extends CanvasLayer
## Tints the view under water, and shows the breath that is left, for the FlankTraversal above it.

const Parts := preload("../player/parts.gd")

@onready var _traversal: FlankTraversal = get_parent()
@onready var _actor := Parts.actor_of(self)
@onready var _tint: ColorRect = $Tint
@onready var _breath: ProgressBar = $Breath


func _ready() -> void:
	_traversal.state_changed.connect(set_process.bind(true).unbind(1))
	if _actor != null:
		_actor.state_loaded.connect(set_process.bind(true))


func _process(_delta: float) -> void:
	_tint.visible = _traversal.state == FlankTraversal.STATE_DIVING
	_breath.value = _traversal.breath
	var is_own := _actor != null and _actor.is_locally_controlled()
	visible = is_own and (_tint.visible or _breath.value < 1.0)
	set_process(visible)
