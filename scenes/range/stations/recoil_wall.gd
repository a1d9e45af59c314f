extends StaticBody3D
## A prop that plots the latest burst, from yellow for its first shot to red for its last.

const MAX_DOTS := 128

@export var colors: Gradient

var _points := PackedVector3Array()

@onready var _dots: MultiMesh = ($Dots as MultiMeshInstance3D).multimesh
@onready var _readout: Label3D = $Readout
@onready var _burst: Timer = $Burst


func _ready() -> void:
	# Godot cannot copy a MultiMesh that is local to its scene once it has instances.
	_dots.instance_count = MAX_DOTS
	_dots.visible_instance_count = 0


func shot_count() -> int:
	return _points.size()


func _on_flank_hit(hit: FlankHit) -> void:
	if _burst.is_stopped() or _points.size() == MAX_DOTS:
		_points.clear()
	_burst.start()
	_points.append(to_local(hit.position + hit.normal * 0.02))
	var bounds := AABB(_points[0], Vector3.ZERO)
	for i: int in _points.size():
		bounds = bounds.expand(_points[i])
		_dots.set_instance_transform(i, Transform3D(Basis.IDENTITY, _points[i]))
		_dots.set_instance_color(i, colors.sample(float(i) / _points.size()))
	_dots.visible_instance_count = _points.size()
	var centimetres := bounds.size * 100.0
	_readout.text = (
		"Hits %d    %d cm wide    %d cm high" % [_points.size(), centimetres.x, centimetres.y]
	)
