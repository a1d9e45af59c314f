extends CanvasLayer
## Shows a player's clothes, gadget and marks, and what they can do where they stand.

const Controls := preload("../../prefabs/stealth/controls.gd")
const Speaker := preload("../../sounds/speaker.gd")

@export var kit: FlankInfiltrator
@export var controls: Controls

var _seconds_to_text := 0.0

@onready var _actor: FlankActor = kit.get_parent()
@onready var _clothes: Label = %Clothes
@onready var _gadget: Label = %Gadget
@onready var _prompt: Label = %Prompt
@onready var _progress: ProgressBar = %Progress
@onready var _why: Control = %Why


func _enter_tree() -> void:
	for part: Node in [%Suspicion, %Light, %Marks, %Why]:
		part.set(&"kit", kit)


func _ready() -> void:
	kit.takedown_started.connect(_on_takedown_started)


func _process(delta: float) -> void:
	if visible != _actor.is_locally_controlled():
		visible = not visible
		$Screen.process_mode = PROCESS_MODE_INHERIT if visible else PROCESS_MODE_DISABLED
	var progress := kit.progress
	_progress.visible = progress >= 0.0
	_progress.value = progress
	_seconds_to_text -= delta
	if visible and _seconds_to_text <= 0.0:
		_seconds_to_text = 0.1
		_prompt.text = controls.prompt()
		_show_clothes()
		_show_gadget()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"flank_why"):
		_why.visible = not _why.visible


func _show_clothes() -> void:
	var worn := String(_actor.get_worn_disguise()).capitalize()
	var is_odd := not worn.is_empty() and kit.suspicion_scale > 0.3
	_clothes.text = worn if worn else "No disguise"
	if is_odd:
		_clothes.text += ", trespassing" if kit.is_trespassing else ", acting oddly"
	_clothes.modulate = Color("ff9422") if is_odd else Color.WHITE


func _show_gadget() -> void:
	var gadget := controls.gadget_keys.caption() if controls.gadget_keys != null else ""
	_gadget.text = ("%s      Marks %d" % [gadget, kit.marks]).strip_edges()


func _on_takedown_started(_start: FlankTakedownStart) -> void:
	if visible:
		Speaker.play($ScuffleSound)
