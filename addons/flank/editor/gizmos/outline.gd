@tool
extends RefCounted
## Wireframes, as pairs of points.

const SEGMENTS_PER_TURN := 32
const ARROW_HEAD := 0.12


## Joins each point to the next.
static func path(points: PackedVector3Array) -> PackedVector3Array:
	var pairs := PackedVector3Array()
	for i in range(1, points.size()):
		pairs.append_array([points[i - 1], points[i]])
	return pairs


## Starts at `centre + from`, and turns towards `centre + towards` by `angle` radians.
static func arc(
	centre: Vector3, from: Vector3, towards: Vector3, angle := TAU
) -> PackedVector3Array:
	var points := PackedVector3Array()
	var segments := maxi(ceili(absf(angle) / TAU * SEGMENTS_PER_TURN), 1)
	for i in segments + 1:
		var turned := angle * i / segments
		points.append(centre + from * cos(turned) + towards * sin(turned))
	return path(points)


## A level circle.
static func ring(centre: Vector3, radius: float) -> PackedVector3Array:
	return arc(centre, Vector3.RIGHT * radius, Vector3.BACK * radius)


static func box(size: Vector3) -> PackedVector3Array:
	var pairs := PackedVector3Array()
	var bounds := AABB(-size / 2.0, size)
	for corner in 8:
		for axis: int in [1, 2, 4]:
			if corner & axis == 0:
				pairs.append_array(
					[bounds.get_endpoint(corner), bounds.get_endpoint(corner | axis)]
				)
	return pairs


## Upright, with its caps inside `height`. A sphere if that is no more than its diameter.
static func capsule(centre: Vector3, radius: float, height: float) -> PackedVector3Array:
	var half := Vector3.UP * maxf(height / 2.0 - radius, 0.0)
	var pairs := ring(centre + half, radius) + ring(centre - half, radius)
	for side: Vector3 in [Vector3.RIGHT * radius, Vector3.BACK * radius]:
		pairs += arc(centre + half, side, Vector3.UP * radius, PI)
		pairs += arc(centre - half, side, Vector3.DOWN * radius, PI)
		for edge: Vector3 in [centre + side, centre - side]:
			pairs.append_array([edge - half, edge + half])
	return pairs


static func arrow(from: Vector3, to: Vector3) -> PackedVector3Array:
	if from.is_equal_approx(to):
		return []
	var back := (from - to).normalized() * minf(ARROW_HEAD, from.distance_to(to) / 2.0)
	var is_upright := absf(back.normalized().y) > 0.9
	var side := back.cross(Vector3.RIGHT if is_upright else Vector3.UP) / 2.0
	var pairs := PackedVector3Array([from, to])
	for barb: Vector3 in [side, side.rotated(back.normalized(), PI / 2.0)]:
		pairs.append_array([to, to + back + barb, to, to + back - barb])
	return pairs
