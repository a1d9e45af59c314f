extends RefCounted
## The common level as an AStarGrid2D, usually of 256 x 256, with group move orders. Positions are
## in cells.

const Level := preload("res://tests/bench/level.gd")
const SLOT_SPACING := 1.2

var size: int
var astar := AStarGrid2D.new()
var solid := PackedByteArray()


func _init(level: Level) -> void:
	size = roundi(32.0 * level.scale) * 8
	astar.region = Rect2i(0, 0, size, size)
	astar.offset = Vector2(0.5, 0.5)
	astar.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	astar.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	astar.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	astar.update()
	var scale := size / (2.0 * level.half)
	for box in level.boxes:
		var corner := Vector2(box.position.x, box.position.z) + Vector2.ONE * level.half
		var low := Vector2i((corner * scale).round())
		var high := Vector2i(((corner + Vector2(box.size.x, box.size.z)) * scale).round())
		astar.fill_solid_region(Rect2i(low, high - low))

	# Fill the border and every enclosed pocket, so that no search is for an unreachable cell.
	solid.resize(size * size)
	solid.fill(1)
	var inner := Rect2i(4, 4, size - 8, size - 8)
	var open: Array[Vector2i] = []
	for y in range(4, size - 4):
		open.append(Vector2i(4, y))
	while not open.is_empty():
		var cell: Vector2i = open.pop_back()
		if (
			inner.has_point(cell)
			and solid[cell.y * size + cell.x] == 1
			and not astar.is_point_solid(cell)
		):
			solid[cell.y * size + cell.x] = 0
			open.append_array(
				[
					cell + Vector2i.LEFT,
					cell + Vector2i.RIGHT,
					cell + Vector2i.UP,
					cell + Vector2i.DOWN
				]
			)
	for y in size:
		for x in size:
			astar.set_point_solid(Vector2i(x, y), solid[y * size + x] == 1)


## `count` free positions in a square spiral around `centre`.
func formation(centre: Vector2, count: int) -> PackedVector2Array:
	var slots := PackedVector2Array()
	var at := Vector2.ZERO
	var heading := Vector2.RIGHT
	while slots.size() < count:
		var point := centre + at * SLOT_SPACING
		if astar.is_in_boundsv(point) and solid[int(point.y) * size + int(point.x)] == 0:
			slots.append(point)
		if at.x == at.y or (at.x < 0 and at.x == -at.y) or (at.x > 0 and at.x == 1 - at.y):
			if at != Vector2.ZERO:
				heading = Vector2(-heading.y, heading.x)
		at += heading
	return slots


## One full search per unit.
func order_each(units: PackedVector2Array, goal: Vector2) -> Array[PackedVector2Array]:
	var slots := formation(goal, units.size())
	var paths: Array[PackedVector2Array] = []
	for i in units.size():
		paths.append(astar.get_point_path(units[i], slots[i]))
	return paths


## One long search for the group, and two short ones per unit to join and leave it.
func order_shared(units: PackedVector2Array, goal: Vector2) -> Array[PackedVector2Array]:
	const MARGIN := 12
	var slots := formation(goal, units.size())
	var trunk := astar.get_point_path(units[0], slots[0])
	if trunk.size() < 3 * MARGIN:
		return order_each(units, goal)
	var join := trunk[MARGIN]
	var leave := trunk[-MARGIN]
	trunk = trunk.slice(MARGIN + 1, -MARGIN)
	var paths: Array[PackedVector2Array] = []
	for i in units.size():
		paths.append(
			astar.get_point_path(units[i], join) + trunk + astar.get_point_path(leave, slots[i])
		)
	return paths
