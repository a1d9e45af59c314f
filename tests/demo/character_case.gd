extends "res://tests/runner/case.gd"
## Base of the character tests: a floor, and shots at a head as it is drawn.

const CHARACTER := preload("res://addons/flank/prefabs/character.tscn")
const MANNEQUIN := preload("res://addons/flank/art/mannequin/mannequin.glb")
## A shot this far inside the drawn head's outline must hit it, and one this far outside must miss.
const MARGIN := 0.04

var world: FlankWorld

var _shooter: FlankActor


## The head's sphere, from the vertices that are skinned to its bone and the pose that is rendered.
class DrawnHead:
	signal updated

	var centre: Vector3
	var radius: float
	## Along its bone, away from the neck.
	var up: Vector3

	var _skeleton: Skeleton3D
	var _local: Vector3

	func _init(skeleton: Skeleton3D) -> void:
		_skeleton = skeleton
		var body: MeshInstance3D = skeleton.find_children("*", "MeshInstance3D", false, false)[0]
		var points := []
		for surface in body.mesh.get_surface_count():
			var arrays := body.mesh.surface_get_arrays(surface)
			var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
			for i in vertices.size():
				var bind: int = arrays[Mesh.ARRAY_BONES][i * 4]
				if body.skin.get_bind_name(bind) == &"Head":
					points.append(body.skin.get_bind_pose(bind) * vertices[i])
		var bounds := AABB(points[0], Vector3.ZERO)
		for point in points:
			bounds = bounds.expand(point)
		_local = bounds.get_center()
		radius = bounds.size.y / 2.0
		# Only during this signal does the skeleton hold what its modifiers did.
		skeleton.skeleton_updated.connect(_read)

	func _read() -> void:
		var bone := _skeleton.get_bone_global_pose(_skeleton.find_bone("Head"))
		centre = _skeleton.global_transform * bone * _local
		up = (_skeleton.global_basis * bone.basis.y).normalized()
		updated.emit()


func _enter_tree() -> void:
	world = FlankWorld.new()
	add_child(world)
	block(Vector3(0, -0.5, 0), Vector3(2000, 1, 2000))


func block(at: Vector3, size: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = at
	add_child(body)
	return body


## An actor with the children Motor, AimComponent, Cover and Weapon, whose weapon is exact.
func soldier(at := Vector3.ZERO) -> FlankActor:
	var actor := FlankActor.new()
	for part in [FlankMotor.new(), FlankAimComponent.new(), FlankCover.new(), FlankWeapon.new()]:
		part.name = part.get_class().trim_prefix("Flank")
		actor.add_child(part)
	actor.get_node("Cover").lean_anywhere = true
	actor.get_node("Weapon").definition = exact_weapon()
	actor.position = at
	add_child(actor)
	return actor


## A soldier with the child Character.
func mannequin(at := Vector3.ZERO) -> FlankActor:
	var actor := soldier(at)
	actor.add_child(CHARACTER.instantiate())
	return actor


func exact_weapon() -> FlankWeaponDefinition:
	var definition := FlankWeaponDefinition.new()
	definition.min_spread_degrees = 0.0
	definition.max_spread_degrees = 0.0
	definition.equip_seconds = 0.0
	definition.recoil_curve = FlankRecoilCurve.new()
	definition.primary = FlankFireMode.new()
	definition.primary.damage = 1.0
	return definition


## Shoots at the middle of the head, just inside its outline and just outside, from two sides.
func check_head(target: FlankActor, head: DrawnHead, situation: String) -> void:
	if _shooter == null:
		_shooter = soldier(Vector3(50, 0, 50))
		await frames(2)
	target.armor = 100.0
	for side: Vector3 in [Vector3.FORWARD, Vector3.RIGHT]:
		var label := "%s, from %s" % [situation, side]
		equal(await _zone(target, head, side, 0.0, 0.0), FlankHitbox.ZONE_HEAD, label)
		for degrees in [-70, 0, 70]:
			var inside := await _zone(target, head, side, degrees, head.radius - MARGIN)
			equal(inside, FlankHitbox.ZONE_HEAD, "%s, inside at %d" % [label, degrees])
			var outside := await _zone(target, head, side, degrees, head.radius + MARGIN)
			# A shoulder or a back may lie beyond, except past the crown as seen from the side.
			var clear: bool = degrees == 0 and side == Vector3.RIGHT
			var missed := outside == -1 if clear else outside != FlankHitbox.ZONE_HEAD
			check(missed, "%s, outside at %d: zone %d" % [label, degrees, outside])


## The zone hit by a shot that passes `gap` from the head's centre, `degrees` off its crown, or -1.
func _zone(target: FlankActor, head: DrawnHead, side: Vector3, degrees: float, gap: float) -> int:
	await frames(7)
	await head.updated
	# The picture trails the simulation, and a script's shot is traced in the simulation.
	var centre := head.centre + target.simulated_position - target.global_position
	var from := centre + target.global_basis * side * 3.0 + Vector3.UP
	var line := from.direction_to(centre)
	var out := head.up.slide(line).normalized().rotated(line, deg_to_rad(degrees))
	_shooter.teleport(from - (_shooter.eye_transform.origin - _shooter.simulated_position))
	_shooter.aim_at(centre + out * gap)
	_shooter.weapon.ammo = 2
	_shooter.weapon.pull_trigger()
	_shooter.weapon.release_trigger()
	var shot: FlankShot = await _shooter.weapon.fired
	_shooter.teleport(target.simulated_position + Vector3.UP * 20.0)
	var hits := shot.hits.filter(func(hit): return hit.actor == target)
	return hits[0].zone if hits else -1
