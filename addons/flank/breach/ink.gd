extends Control
## Draws on the map above it: rooms, routes, waypoints, dangerous lanes and people.

const Draft := preload("draft.gd")
const Map := preload("map.gd")

const PHASES: Array[String] = ["breach", "assess", "secure", "cuff", "cleared"]
## For unknown, friendly, hostile and hostage.
const MARKS: Array[Color] = [Color("9aa5b1"), Color("3ddc84"), Color("ff2d2d"), Color("3d9bff")]
const HAZARDS: Array[String] = ["CROSSFIRE", "FRIENDLY FIRE"]
const HAZARD := Color("ff4fd8")
const DARK := Color("0b1018")

## Whether those whom the squads have not seen yet are shown, as unknown.
@export var shows_unknown := true

var faults: Array[FlankMissionEvent] = []
var hazards: Array[FlankMissionEvent] = []
## The members of each squad.
var squads: Array[Array] = [[], []]

var _routes: Array[PackedVector3Array] = [[], []]
var _rooms: Array[Node] = []
var _people: Array[Node] = []

@onready var _map: Map = get_parent()


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	if _map.draft == null:
		return
	for room: FlankZone in _rooms.filter(is_instance_valid):
		_draw_room(room)
	for squad: int in [1 - _map.draft.squad, _map.draft.squad]:
		_draw_route(squad)
		_draw_steps(squad)
	for hazard in hazards:
		_draw_hazard(hazard)
	for person: FlankActor in _people.filter(is_instance_valid):
		_draw_person(person)


## Finds the rooms, the people and the ways between the waypoints.
func trace() -> void:
	var level := _map.world.get_parent()
	_rooms = level.find_children("*", "FlankZone", true, false)
	_people = level.find_children("*", "FlankActor", true, false)
	for squad in squads.size():
		var route := PackedVector3Array()
		for member: Node3D in squads[squad].filter(is_instance_valid).slice(0, 1):
			route.append(member.global_position)
		var steps := _map.draft.steps(squad).slice(_map.draft.passed[squad])
		for step: FlankPlanStep in steps.filter(Draft.has_place):
			if route and step.kind != FlankPlanStep.KIND_BREACH:
				route.append_array(_way(route, step.position))
			route.append(step.position)
		_routes[squad] = route


## From the end of a route. Out of a room that is still shut, that is back by the way in.
func _way(route: PackedVector3Array, goal: Vector3) -> PackedVector3Array:
	for back in mini(route.size(), 2):
		var way := _map.world.find_path(route[-1 - back], goal)
		if way and way[-1].distance_to(goal) < 1.0:
			return PackedVector3Array([route[-1 - back]]) + way
	return []


func _is_small() -> bool:
	return not _map.is_editable and size.x < 400.0


func _is_here(place: Vector3) -> bool:
	return _map.storey_of(place) == _map.storey


func _write(text: String, middle: Vector2, color: Color, font_size := 13) -> void:
	var start := middle + Vector2(-150.0, font_size * 0.36)
	var font := get_theme_font(&"font", &"Heading")
	draw_string(font, start, text, HORIZONTAL_ALIGNMENT_CENTER, 300.0, font_size, color)


func _draw_room(room: FlankZone) -> void:
	if not _is_here(room.global_position):
		return
	var phase := _map.mission.get_room_phase(room.zone_name)
	var middle := _map.to_pixel(room.global_position)
	if phase >= 0:
		var half := Vector3(room.size.x, 0.0, room.size.z) / 2.0
		var corners := PackedVector2Array()
		for side: Vector3 in [
			Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3.ONE, Vector3(-1, 0, 1)
		]:
			corners.append(_map.to_pixel(room.to_global(half * side)))
		var is_cleared := phase == FlankMission.ROOM_CLEARED
		draw_colored_polygon(corners, Color(MARKS[1] if is_cleared else Color.ORANGE, 0.16))
	if not _is_small():
		middle.y += room.size.z / 2.0 * _map.pixels_per_metre() - 34.0
		_write(room.zone_name.capitalize().to_upper(), middle, Color(1, 1, 1, 0.45))
		_write(PHASES[phase] if phase >= 0 else "", middle + Vector2(0, 15), Color(1, 1, 1, 0.7))


func _draw_route(squad: int) -> void:
	var route := _routes[squad]
	for i in range(1, route.size()):
		var is_here := _is_here(route[i - 1]) or _is_here(route[i])
		var color := Color(Draft.COLORS[squad], 0.85 if is_here else 0.12)
		draw_line(_map.to_pixel(route[i - 1]), _map.to_pixel(route[i]), color, 1.5, true)


func _draw_steps(squad: int) -> void:
	var steps := _map.draft.steps(squad)
	var place := Vector3.INF
	var waits := 0
	for i in steps.size() if not _is_small() else 0:
		# A wait is shown beside the place before it.
		waits = 0 if Draft.has_place(steps[i]) else waits + 1
		place = steps[i].position if waits == 0 else place
		if not place.is_finite() or not _is_here(place) or steps[i] == null:
			continue
		var middle := _map.to_pixel(place) + Vector2(0.0, 23.0 * waits)
		var color := Color(Draft.COLORS[squad], 0.35 if i < _map.draft.passed[squad] else 1.0)
		_draw_shape(steps[i].kind, middle, color)
		_write(str(i + 1), middle, DARK if waits == 0 else color)
		if _has_fault(squad, i):
			draw_circle(middle, 18.0, HAZARD, false, 3.0, true)
		elif squad == _map.draft.squad and i == _map.draft.index:
			draw_circle(middle, 17.0, Color.WHITE, false, 2.0, true)


func _draw_shape(kind: int, middle: Vector2, color: Color) -> void:
	match kind:
		FlankPlanStep.KIND_MOVE:
			draw_circle(middle, 10.0, color, true, -1.0, true)
		FlankPlanStep.KIND_STACK:
			draw_rect(Rect2(middle, Vector2.ZERO).grow(10.0), color)
		FlankPlanStep.KIND_BREACH:
			var tips: PackedVector2Array = [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT]
			draw_colored_polygon(Transform2D(0.0, Vector2(15, 15), 0.0, middle) * tips, color)
		_:
			draw_circle(middle, 10.0, DARK)
			draw_circle(middle, 10.0, color, false, 1.5, true)


func _has_fault(squad: int, index: int) -> bool:
	for fault in faults:
		if fault.squad == squad and fault.waypoint == index:
			return true
	return false


func _draw_hazard(hazard: FlankMissionEvent) -> void:
	if not _is_here(hazard.points[0] + Vector3.DOWN * 1.5):
		return
	var spot := _map.to_pixel(hazard.points[2])
	draw_dashed_line(
		_map.to_pixel(hazard.points[0]), _map.to_pixel(hazard.points[1]), HAZARD, 3.0, 6.0
	)
	draw_circle(spot, 7.0, HAZARD, false, 2.0, true)
	if not _is_small():
		_write(HAZARDS[hazard.state], spot + Vector2(0.0, 32.0 * hazard.state - 16.0), HAZARD)


func _draw_person(person: FlankActor) -> void:
	var mark := _map.mission.get_mark(person)
	var is_known := mark != FlankMission.MARK_UNKNOWN
	if not _is_here(person.global_position) or not (is_known or shows_unknown):
		return
	var middle := _map.to_pixel(person.global_position)
	var radius := maxf(_map.pixels_per_metre() * 0.28, 3.5)
	var color := MARKS[mark]
	if is_known and (not person.is_alive() or person.has_tag(&"state.downed")):
		for corner: Vector2 in [Vector2(1, 1), Vector2(1, -1)]:
			draw_line(middle - corner * radius, middle + corner * radius, color, 2.0, true)
		return
	if is_known:
		var nose := person.global_position - person.global_basis.z * 0.7
		draw_line(middle, _map.to_pixel(nose), color, 2.0, true)
	draw_circle(middle, radius, Color(color, 0.4 if person.has_tag(&"state.cuffed") else 1.0))
	for squad in squads.size():
		if person in squads[squad]:
			draw_circle(middle, radius, Draft.COLORS[squad], false, 2.0, true)
	if not is_known and not _is_small():
		_write("?", middle, DARK)
