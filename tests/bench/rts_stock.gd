extends "res://tests/bench/armies.gd"
## Two armies (N units in all, squads of 200) march through each other, shooting, at 20 ticks/s.
## Every tick: rebuild the hashes, follow paths, separate, collide with the grid, deal damage.
## Each unit looks for its nearest enemy every 8th tick. The dead revive in place, so N stays fixed.

const SQUAD := 200
const STEP := 4.0 / 20.0
const SPACING := 0.8
const SIGHT := 8.0
const RETARGET := 8

var size: int
## The sides of the two hashes, in buckets.
var fine: int
var coarse: int
var around: PackedInt32Array
var positions := PackedVector2Array()
var pushes := PackedVector2Array()
var waypoints := PackedVector2Array()
var paths: Array[PackedVector2Array] = []
var cursors := PackedInt32Array()
var teams := PackedByteArray()
var health := PackedInt32Array()
var targets := PackedInt32Array()
# The hashes are linked lists: the first unit of each bucket, and the next unit of each unit.
var fine_head := PackedInt32Array()
var fine_next := PackedInt32Array()
var coarse_head := PackedInt32Array()
var coarse_next := PackedInt32Array()
var kills := 0
var arrivals := 0
var engaged := 0
var contacts := 0


func _size_of_one_level() -> float:
	return 10_000.0


func _draw_load() -> void:
	tick = -20
	ticks = 800
	grid = Grid.new(level)
	size = grid.size
	# Separation buckets are 2 cells wide. Targeting buckets are 8, with a ring of padding.
	fine = size >> 1
	coarse = (size >> 3) + 2
	around = [0, -1, 1, -coarse, coarse, -coarse - 1, -coarse + 1, coarse - 1, coarse + 1]
	var middle := size / 2.0
	var lanes := roundi(9.0 * level.scale)
	for squad in ceili(float(n) / SQUAD):
		var lane := (squad >> 1) % lanes
		var rank := floori(float(squad >> 1) / lanes)
		var side := 2.0 * (squad & 1) - 1.0
		var y := middle + 24.0 * ((lane + 1) >> 1) * (1 if lane & 1 else -1)
		starts.append(Vector2(middle + side * (30.0 + 24.0 * rank), y))
		goals.append(Vector2(middle - side * (90.0 * level.scale - 24.0 * rank), y))


func _populate() -> void:
	for squad in starts.size():
		var units := grid.formation(starts[squad], mini(SQUAD, n - positions.size()))
		paths.append_array(grid.order_each(units, goals[squad]))
		positions.append_array(units)
		for unit in units:
			teams.append(squad & 1)
	waypoints = positions.duplicate()
	pushes.resize(n)
	cursors.resize(n)
	health.resize(n)
	health.fill(100)
	targets.resize(n)
	targets.fill(-1)
	fine_head.resize(fine * fine)
	fine_next.resize(n)
	coarse_head.resize(2 * coarse * coarse)
	coarse_next.resize(n)


func _step() -> void:
	var start := Time.get_ticks_usec()
	hash_and_separate()
	record_ms("separate_ms", start)
	var targeting := Time.get_ticks_usec()
	retarget()
	record_ms("target_ms", targeting)
	move_and_fight()
	record_ms("tick_ms", start)


## Each unit is tested against those inserted before it, so every pair is seen once.
func hash_and_separate() -> void:
	fine_head.fill(-1)
	coarse_head.fill(-1)
	pushes.fill(Vector2.ZERO)
	var touching := 0
	for i in n:
		var at := positions[i]
		var corner := Vector2i((at - Vector2.ONE) * 0.5)
		var first := corner.y * fine + corner.x
		var push := Vector2.ZERO
		for k in 4:
			var j := fine_head[first + (k & 1) + (k >> 1) * fine]
			while j >= 0:
				if at.distance_squared_to(positions[j]) < SPACING * SPACING:
					var apart := at - positions[j]
					apart = (apart.normalized() * SPACING - apart) * 0.5
					push += apart
					pushes[j] -= apart
					touching += 1
				j = fine_next[j]
		pushes[i] = push
		var x := int(at.x)
		var y := int(at.y)
		var bucket := (y >> 1) * fine + (x >> 1)
		fine_next[i] = fine_head[bucket]
		fine_head[bucket] = i
		bucket = (teams[i] * coarse + (y >> 3) + 1) * coarse + (x >> 3) + 1
		coarse_next[i] = coarse_head[bucket]
		coarse_head[bucket] = i
	if tick >= 0:
		contacts += touching


func retarget() -> void:
	for i in range(posmod(tick, RETARGET), n, RETARGET):
		var at := positions[i]
		var cell := Vector2i(at / 8.0)
		var home := ((1 - teams[i]) * coarse + cell.y + 1) * coarse + cell.x + 1
		var best := -1
		var best_distance := SIGHT * SIGHT
		# A neighbouring bucket cannot hold anything nearer than the edge of this one.
		var local := at - Vector2(cell) * 8.0
		var edge := minf(minf(local.x, 8.0 - local.x), minf(local.y, 8.0 - local.y))
		for offset in around:
			var j := coarse_head[home + offset]
			while j >= 0:
				var distance := at.distance_squared_to(positions[j])
				if distance < best_distance:
					best_distance = distance
					best = j
				j = coarse_next[j]
			if best_distance <= edge * edge:
				break
		targets[i] = best


func move_and_fight() -> void:
	var solid := grid.solid
	var counting := int(tick >= 0)
	for i in n:
		var at := positions[i]
		var motion := pushes[i].limit_length(STEP)
		if cursors[i] >= 0:
			if at.distance_squared_to(waypoints[i]) < 2.25:
				var cursor := cursors[i] + 1
				if cursor < paths[i].size():
					waypoints[i] = paths[i][cursor]
					cursors[i] = cursor
				else:
					cursors[i] = -1
					arrivals += counting
			motion += at.direction_to(waypoints[i]) * STEP
		var to := at + motion
		if solid[int(to.y) * size + int(to.x)] == 0:
			positions[i] = to
		elif solid[int(at.y) * size + int(to.x)] == 0:
			positions[i] = Vector2(to.x, at.y)
		elif solid[int(to.y) * size + int(at.x)] == 0:
			positions[i] = Vector2(at.x, to.y)

		var target := targets[i]
		if target >= 0:
			engaged += counting
			health[target] -= 1
			if health[target] <= 0:
				health[target] = 100
				kills += counting


func _counts() -> Dictionary:
	return {
		"arrivals": arrivals,
		"kills": kills,
		"engaged_share": snappedf(float(engaged) / (n * ticks), 0.01),
		"contacts_per_tick": roundi(float(contacts) / ticks),
	}
