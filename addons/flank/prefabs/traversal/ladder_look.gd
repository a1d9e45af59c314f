@tool
extends MultiMeshInstance3D
## Rails and rungs that fit the FlankLadder above it.

const RUNG_GAP := 0.3
const BAR := 0.045
## How far the rails stand off the wall, and reach over the top.
const STANDOFF := 0.05
const HANDHOLD := 0.5

var _size := Vector2.ZERO


func _ready() -> void:
	_fit()
	set_process(Engine.is_editor_hint())


func _process(_delta: float) -> void:
	_fit()


func _validate_property(property: Dictionary) -> void:
	if property.name == "multimesh":
		property.usage &= ~PROPERTY_USAGE_STORAGE


func _fit() -> void:
	var ladder := get_parent() as FlankLadder
	if ladder == null or _size == Vector2(ladder.width, ladder.height):
		return
	_size = Vector2(ladder.width, ladder.height)
	var rungs := int(_size.y / RUNG_GAP)
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = BoxMesh.new()
	multimesh.instance_count = rungs + 2
	for rung in rungs:
		_put(rung, Vector2(0.0, _size.y - rung * RUNG_GAP), Vector2(_size.x, BAR * 0.7))
	var length := _size.y + HANDHOLD
	for rail in 2:
		_put(rungs + rail, Vector2((rail - 0.5) * _size.x, length / 2.0), Vector2(BAR, length))


func _put(index: int, middle: Vector2, sides: Vector2) -> void:
	var shape := Basis.from_scale(Vector3(sides.x, sides.y, BAR))
	multimesh.set_instance_transform(
		index, Transform3D(shape, Vector3(middle.x, middle.y, STANDOFF))
	)
