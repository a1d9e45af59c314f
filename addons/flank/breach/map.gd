extends Control
## A storey from above. A click places or chooses a waypoint, and a drag moves it.

const Draft := preload("draft.gd")
const Ink := preload("ink.gd")

## How near a click must be to a waypoint, in pixels.
const GRIP := 14.0
const PIXEL_SIZE := 0.08

var mission: FlankMission
var world: FlankWorld
var draft: Draft
## The x and z that it shows.
var area: Rect2
## The heights of the floors, lowest first.
var floors: PackedFloat32Array
var storey := 0
## What a click on the floor adds.
var kind := FlankPlanStep.KIND_MOVE
var is_editable := true

var _is_dragging := false
var _has_dragged := false

@onready var ink: Ink = $Ink
@onready var _floor: TextureRect = $Floor


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if not is_editable:
		return
	if click != null and click.pressed and click.button_index <= MOUSE_BUTTON_RIGHT:
		_press(click)
	elif click != null and _is_dragging:
		_is_dragging = false
		if _has_dragged:
			draft.changed.emit()
	elif event is InputEventMouseMotion and _is_dragging:
		_has_dragged = true
		draft.chosen().position = to_place((event as InputEventMouseMotion).position)


## Looks at the level again, for holes and locks.
func survey() -> void:
	var longest := maxf(area.size.x, area.size.y)
	var image := mission.get_floor_plan(area, floors[storey], maxf(PIXEL_SIZE, longest / 512.0))
	_floor.texture = ImageTexture.create_from_image(image) if image != null else null


func pixels_per_metre() -> float:
	return minf(size.x / area.size.x, size.y / area.size.y)


func to_pixel(place: Vector3) -> Vector2:
	return size / 2.0 + (Vector2(place.x, place.z) - area.get_center()) * pixels_per_metre()


func to_place(pixel: Vector2) -> Vector3:
	var flat := area.get_center() + (pixel - size / 2.0) / pixels_per_metre()
	flat = flat.clamp(area.position, area.end).snappedf(0.1)
	return Vector3(flat.x, floors[storey], flat.y)


func storey_of(place: Vector3) -> int:
	return maxi(floors.bsearch(place.y + 1.0) - 1, 0)


func _press(click: InputEventMouseButton) -> void:
	var is_left := click.button_index == MOUSE_BUTTON_LEFT
	if not _choose_at(click.position):
		if is_left:
			draft.add(kind, to_place(click.position))
	elif is_left:
		_is_dragging = draft.chosen() != null
		_has_dragged = false
	else:
		draft.remove()


func _choose_at(pixel: Vector2) -> bool:
	for squad: int in [draft.squad, 1 - draft.squad]:
		var steps := draft.steps(squad)
		for i in steps.size():
			if Draft.has_place(steps[i]) and storey_of(steps[i].position) == storey:
				if to_pixel(steps[i].position).distance_to(pixel) <= GRIP:
					draft.choose(squad, i)
					return true
	return false
