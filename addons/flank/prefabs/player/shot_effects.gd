extends Node3D
## Tracers, impacts and bullet holes for the shots it is told about.

const Tracer := preload("../effects/tracer.gd")
const Impact := preload("../effects/impact.gd")
const Parts := preload("parts.gd")

## More pellets than this leave holes but no dust and no sound, which would only pile up.
const IMPACTS_PER_SHOT := 4
## How far an impact's dust and chips fly.
const IMPACT_RADIUS := 2.0
const HOLE_HOLDER := "BulletHoles"

## Tracers start at its `muzzle_position()`: a view model, or a character's Hand/Grip.
@export var source: Node3D
@export var tracer_scene: PackedScene
@export var impact_scene: PackedScene
@export var hole_scene: PackedScene
## Past this many holes, the oldest is removed.
@export_range(0, 1024) var max_holes := 160
## A hit on the screen that is further than this from every camera leaves only its hole. A zoom
## counts as being nearer.
@export_range(5, 500, 1, "suffix:m") var impact_distance := 150.0
## The same for a hit off the screen, which can only be heard.
@export_range(5, 500, 1, "suffix:m") var off_screen_distance := 50.0

## Ids, because a hole is freed with the body that it rides on.
var _holes: Array[int] = []


func _exit_tree() -> void:
	_trim_holes(0)


func _on_fired(shot: FlankShot) -> void:
	var muzzle: Vector3 = source.call(&"muzzle_position") if source != null else shot.origin
	var shooter := Parts.actor_of(shot.weapon)
	var world := shooter.world if shooter != null else null
	for end: Vector3 in shot.ends:
		if (
			world == null
			or world.is_on_screen(muzzle.lerp(end, 0.5), muzzle.distance_to(end) / 2.0)
		):
			var tracer: Tracer = tracer_scene.instantiate()
			add_child(tracer)
			tracer.fly(muzzle, end)
	var impacts := 0
	var camera := get_viewport().get_camera_3d()
	for hit: FlankHit in shot.hits:
		# A burst on the viewer's own body would cover the screen.
		var is_on_viewer := (
			hit.actor != null and camera != null and hit.actor.is_ancestor_of(camera)
		)
		var is_seen := world == null or world.is_on_screen(hit.position, IMPACT_RADIUS)
		var reach := impact_distance if is_seen else off_screen_distance
		var is_near := world == null or world.get_view_distance(hit.position) <= reach
		if impacts < IMPACTS_PER_SHOT and is_near and not is_on_viewer:
			impacts += 1
			var impact: Impact = impact_scene.instantiate()
			add_child(impact)
			impact.global_transform = _facing_out(hit)
			impact.burst(&"actor" if hit.actor != null else hit.surface, is_seen)
		if hit.actor == null and hit.surface != &"water":
			_add_hole(hit)


func _add_hole(hit: FlankHit) -> void:
	var body := hit.collider as Node3D
	if body == null or not body.is_inside_tree():
		return
	var hole: Node3D = hole_scene.instantiate()
	_holder_on(body).add_child(hole)
	hole.global_transform = _facing_out(hit).rotated_local(Vector3.BACK, randf() * TAU)
	_holes.append(hole.get_instance_id())
	_trim_holes(max_holes)


## Godot builds a CSG shape anew whenever its own children change, so one child holds its holes.
func _holder_on(body: Node3D) -> Node3D:
	if body is not CSGShape3D:
		return body
	if not body.has_node(HOLE_HOLDER):
		var holder := Node3D.new()
		holder.name = HOLE_HOLDER
		body.add_child(holder)
	return body.get_node(HOLE_HOLDER)


func _trim_holes(count: int) -> void:
	while _holes.size() > count:
		var hole := instance_from_id(_holes.pop_front()) as Node
		if hole != null:
			hole.queue_free()


## Just off the surface, with +Z along its normal.
func _facing_out(hit: FlankHit) -> Transform3D:
	var normal := Vector3.UP if hit.normal.is_zero_approx() else hit.normal
	var up := Vector3.UP if absf(normal.y) < 0.9 else Vector3.RIGHT
	return Transform3D(Basis.looking_at(-normal, up), hit.position + normal * 0.008)
