extends "res://tests/bench/bench.gd"
## A frame of a world with one actor and N crates, which are static bodies or sleeping rigid ones.

const Parts := preload("res://tests/bench/parts.gd")
const AREA_OF_EACH := 16.0

var _crates: Array[PhysicsBody3D] = []


func _draw_load() -> void:
	level = null
	# They take a second to fall asleep.
	tick = -300


func _populate() -> void:
	var side := ceili(sqrt(n))
	var gap := sqrt(AREA_OF_EACH)
	var ground := Vector3(side * gap * 2.0 + gap, 1, side * gap * 2.0 + gap)
	Parts.box(self, ground, Transform3D(Basis.IDENTITY, Vector3.DOWN * 0.5))
	for i in n:
		var collider := CollisionShape3D.new()
		collider.shape = BoxShape3D.new()
		var crate: PhysicsBody3D = ClassDB.instantiate(
			&"RigidBody3D" if variant == "asleep" else &"StaticBody3D"
		)
		crate.position = Vector3(i % side * gap, 0.5, floorf(float(i) / side) * gap)
		crate.add_child(collider)
		add_child(crate)
		_crates.append(crate)
	var actor := FlankActor.new()
	actor.position = Vector3(-gap, 0, -gap)
	actor.add_child(FlankMotor.new())
	add_child(FlankWorld.new())
	add_child(actor)


func _step() -> void:
	record_frame()


func _counts() -> Dictionary:
	var is_asleep := func(crate: Node) -> bool: return crate.get(&"sleeping") == true
	return {"asleep": _crates.filter(is_asleep).size()}
