extends Node
## Lets a humanoid skeleton fall. Its bodies are made to measure, and exist only while it is down.
##
## They are on no collision layer, so they rest on the level, but nothing is stopped or pushed by
## them, and no ray or area finds them.

## For each bone: the bone at its far end, its radius as a share of the hips' height, its mass in
## kilograms, and how many degrees it swings. Knees and elbows are hinges.
const PARTS: Dictionary[String, Array] = {
	"Hips": ["Chest", 0.12, 16.0, 0.0],
	"Chest": ["Neck", 0.14, 22.0, 25.0],
	"Head": ["", 0.125, 5.0, 35.0],
	"LeftUpperArm": ["LeftLowerArm", 0.06, 3.0, 85.0],
	"LeftLowerArm": ["LeftHand", 0.05, 2.5, 140.0],
	"RightUpperArm": ["RightLowerArm", 0.06, 3.0, 85.0],
	"RightLowerArm": ["RightHand", 0.05, 2.5, 140.0],
	"LeftUpperLeg": ["LeftLowerLeg", 0.085, 8.0, 35.0],
	"LeftLowerLeg": ["LeftFoot", 0.065, 5.0, 100.0],
	"RightUpperLeg": ["RightLowerLeg", 0.085, 8.0, 35.0],
	"RightLowerLeg": ["RightFoot", 0.065, 5.0, 100.0],
}
## A hitbox takes in gear that a fall squashes, so a body has this share of its thickness.
const SNUG := 0.8
## A radius, in metres.
const LARGEST_USUAL_HEAD := 0.14

## The layers that it lands on.
@export_flags_3d_physics var collision_mask := 1
## The speed that a hit gives to the part that it struck. Parts further away get less.
@export_range(0, 10, 0.1, "suffix:m/s") var hit_speed := 3.0

var _simulator: PhysicalBoneSimulator3D
var _rig: FlankHitboxRig
var _leader: Node3D
var _led_from := Vector3.ZERO
var _seconds_down := 0.0


func _ready() -> void:
	set_physics_process(false)


func _physics_process(delta: float) -> void:
	_seconds_down += delta
	var place := _leader.global_position
	# At first the leader is still coming to a stop.
	if _seconds_down > 0.5 and place.distance_to(_led_from) > 0.003:
		var chest := _simulator.get_node_or_null("Chest") as PhysicalBone3D
		if chest != null:
			var slack := place + Vector3.UP * 0.45 - chest.global_position
			chest.linear_velocity = (slack * 18.0).limit_length(14.0)
	_led_from = place


## Goes limp at `velocity`, pushed by `damage`. With no direction to go by, it slumps forward.
## With a `rig`, a part that is stouter than usual rests as high as its hitbox.
func fall(
	skeleton: Skeleton3D, velocity: Vector3, damage: FlankDamage, rig: FlankHitboxRig = null
) -> void:
	recover()
	_rig = rig
	var bodies := _build(skeleton)
	_simulator.physical_bones_start_simulation()
	var push := skeleton.global_basis.z.normalized() * hit_speed * 0.4
	var struck := skeleton.global_position + Vector3.UP * 1.4
	if damage != null and not damage.direction.is_zero_approx():
		push = damage.direction.normalized() * hit_speed
		struck = damage.position
	for body: PhysicalBone3D in bodies:
		var share := maxf(1.0 - body.global_position.distance_to(struck) / 1.1, 0.0)
		if body.name in [&"Chest", &"Head"]:
			# Even a hit on the shin topples it, rather than folding it on the spot.
			share = maxf(share, 0.6)
		body.linear_velocity = velocity * 0.7 + push * share


## After `fall`, adds a rod to the right forearm, so that a weapon does not sink into the floor.
func carry(from: Vector3, to: Vector3) -> void:
	var arm := _simulator.get_node_or_null("RightLowerArm") as PhysicalBone3D
	if arm == null or from.is_equal_approx(to):
		return
	var rod := CapsuleShape3D.new()
	rod.radius = 0.03
	rod.height = from.distance_to(to) + rod.radius * 2.0
	var shape := CollisionShape3D.new()
	shape.shape = rod
	var along := Basis(Quaternion(Vector3.UP, from.direction_to(to)))
	shape.transform = arm.global_transform.affine_inverse() * Transform3D(along, (from + to) / 2.0)
	arm.add_child(shape)


## After `fall`, has it pulled along by the chest whenever a node moves, as when it is dragged.
func follow(leader: Node3D) -> void:
	_leader = leader
	_seconds_down = 0.0
	set_physics_process(true)


## Gives the skeleton back to its animations.
func recover() -> void:
	set_physics_process(false)
	if is_instance_valid(_simulator):
		_simulator.physical_bones_stop_simulation()
		_simulator.active = false
		_simulator.queue_free()
	_simulator = null


func _build(skeleton: Skeleton3D) -> Array[PhysicalBone3D]:
	var poses: Array[Transform3D] = []
	for bone: int in skeleton.get_bone_count():
		poses.append(skeleton.get_bone_pose(bone))
	# A joint's limits are measured from the pose in which it is made.
	skeleton.reset_bone_poses()
	_simulator = PhysicalBoneSimulator3D.new()
	skeleton.add_child(_simulator)
	var bodies: Array[PhysicalBone3D] = []
	for bone_name: String in PARTS:
		if skeleton.find_bone(bone_name) >= 0:
			bodies.append(_body(skeleton, bone_name))
			_simulator.add_child(bodies[-1])
	for bone: int in poses.size():
		skeleton.set_bone_pose(bone, poses[bone])
	return bodies


func _body(skeleton: Skeleton3D, bone_name: String) -> PhysicalBone3D:
	var part := PARTS[bone_name]
	var capsule := CapsuleShape3D.new()
	capsule.radius = maxf(part[1] * _rest(skeleton, "Hips").origin.y, _fitted_radius(bone_name))
	var length := capsule.radius * 2.0
	if skeleton.find_bone(part[0]) >= 0:
		length = _rest(skeleton, bone_name).origin.distance_to(_rest(skeleton, part[0]).origin)
	var hinged := "Lower" in bone_name
	if hinged:
		# Hands and feet have no bodies of their own.
		length += capsule.radius * 1.5
	capsule.height = maxf(length, capsule.radius * 2.0)
	var shape := CollisionShape3D.new()
	shape.shape = capsule

	var body := PhysicalBone3D.new()
	body.name = bone_name
	body.add_child(shape)
	body.set(&"bone_name", bone_name)
	body.collision_layer = 0
	body.collision_mask = collision_mask
	body.mass = part[2]
	if bone_name == "Head":
		# An outsized head has to pull the body over, or it stays propped up on its knees.
		body.mass *= maxf(capsule.radius / LARGEST_USUAL_HEAD, 1.0) ** 2
	body.linear_damp = 0.2
	body.angular_damp = 3.0
	body.gravity_scale = 1.3
	body.body_offset = Transform3D(Basis.IDENTITY, Vector3.UP * length / 2.0)
	var swing: float = part[3]
	if hinged:
		body.joint_type = PhysicalBone3D.JOINT_TYPE_HINGE
		body.joint_rotation = Vector3(0.0, PI / 2.0, 0.0)
		body.set(&"joint_constraints/angular_limit_enabled", true)
		body.set(&"joint_constraints/angular_limit_lower", -swing)
		body.set(&"joint_constraints/angular_limit_upper", -5.0)
	elif swing > 0.0:
		body.joint_type = PhysicalBone3D.JOINT_TYPE_CONE
		body.joint_rotation = Vector3(0.0, 0.0, PI / 2.0)
		body.set(&"joint_constraints/swing_span", swing)
		body.set(&"joint_constraints/twist_span", swing if "Arm" in bone_name else 18.0)
	return body


func _fitted_radius(bone_name: String) -> float:
	var index := -1 if _rig == null else _rig.bones.find(bone_name)
	if _rig != null and bone_name == "Chest" and index < 0:
		index = _rig.bones.find("UpperChest")
	if index < 0:
		return 0.0
	return minf(_rig.sizes[index].x, _rig.sizes[index].z) / 2.0 * SNUG


func _rest(skeleton: Skeleton3D, bone_name: String) -> Transform3D:
	return skeleton.get_bone_global_rest(skeleton.find_bone(bone_name))
