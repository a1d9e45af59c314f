extends RefCounted
## A grid of the places on the arena's floor that can be walked between.

const REACH := 11
const SPACING := 2.0
const KNEE := Vector3.UP * 0.3
## Half the width that a walk needs.
const MARGIN := 0.45

var _world: FlankWorld
var _graph := AStar3D.new()


func _init(world: FlankWorld) -> void:
	_world = world
	var ids: Dictionary[Vector2i, int] = {}
	for x: int in range(-REACH, REACH + 1):
		for z: int in range(-REACH, REACH + 1):
			var place := Vector3(x, 0.0, z) * SPACING
			if not world.is_line_clear(place + Vector3.UP * 10.0, place + KNEE):
				continue
			var id := ids.size()
			ids[Vector2i(x, z)] = id
			_graph.add_point(id, place)
			for step: Vector2i in [Vector2i(1, 1), Vector2i(1, 0), Vector2i(1, -1), Vector2i(0, 1)]:
				var other: int = ids.get(Vector2i(x, z) - step, -1)
				if other >= 0 and _is_open(place, _graph.get_point_position(other)):
					_graph.connect_points(id, other)


## The next place to head for on the way from one point to another.
func next_stop(from: Vector3, to: Vector3) -> Vector3:
	var path := _graph.get_point_path(
		_graph.get_closest_point(from), _graph.get_closest_point(to), true
	)
	for place: int in range(mini(path.size(), 4) - 1, 0, -1):
		if _is_open(from, path[place]):
			return path[place]
	return path[0] if not path.is_empty() else to


func _is_open(from: Vector3, to: Vector3) -> bool:
	var side := (to - from).cross(Vector3.UP).normalized() * MARGIN
	return (
		_world.is_line_clear(from + KNEE + side, to + KNEE + side)
		and _world.is_line_clear(from + KNEE - side, to + KNEE - side)
	)
