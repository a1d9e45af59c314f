extends "level_case.gd"

const TUNED := [
	"FlankWorld",
	"FlankActor",
	"FlankMotor",
	"FlankAimComponent",
	"FlankCover",
	"FlankCoverAnchor",
	"FlankHitbox",
	"FlankMover",
	"FlankPlayerInput",
	"FlankWeaponDefinition",
	"FlankFireMode",
	"FlankRecoilCurve",
	"FlankFootsteps",
	"FlankSurface",
	"FlankAttribute",
	"FlankModifier",
	"FlankEffect",
	"FlankAbility",
	"FlankProp",
	"FlankHitboxRig",
	"FlankRootMotion",
	"FlankNetwork",
	"FlankLockstep",
	"FlankLobby",
	"FlankUnitType",
	"FlankUpgrade",
	"FlankTechnology",
	"FlankBattleRules",
	"FlankBattlePlayer",
	"FlankBattleSetup",
	"FlankPlacement",
	"FlankTrigger",
	"FlankTriggerAction",
	"FlankMapBaker",
	"FlankMapMarker",
	"FlankGear",
	"FlankGadget",
	"FlankGadgetEffect",
	"FlankAttachment",
	"FlankPickup",
	"FlankBreakable",
	"FlankRevival",
	"FlankOccupant",
	"FlankPlanStep",
]
const ANY_INTEGER := ["random_seed", "spread_secret", "spread_seed"]


func _bad_values(property: Dictionary) -> Array:
	if not property.usage & PROPERTY_USAGE_EDITOR or property.name in ANY_INTEGER:
		return []
	var by_type := {
		TYPE_FLOAT: [NAN, INF, -1e12, 1e12],
		TYPE_INT: [-(1 << 40), 1 << 40],
		TYPE_VECTOR3: [Vector3(NAN, 1, 1), Vector3.ONE * 1e12],
	}
	return by_type.get(property.type, [])


func test_every_number_in_the_inspector_refuses_absurd_values_by_name():
	for type in TUNED:
		var object = ClassDB.instantiate(type)
		for property in ClassDB.class_get_property_list(type, true):
			for value in _bad_values(property):
				expect_error("%s: %s is" % [type, property.name])
				var before = object.get(property.name)
				object.set(property.name, value)
				equal(object.get(property.name), before, "%s.%s" % [type, property.name])
		if object is Node:
			object.free()


func test_bad_arguments_change_nothing():
	var actor := soldier()
	world.step(5)
	var before := world.save_state()
	var nowhere := Vector3(NAN, 0, 0)
	var calls := {
		"amount is NaN": actor.apply_damage.bind(NAN),
		"amount is -5": actor.apply_damage.bind(-5),
		"needs a FlankDamage": actor.apply_hit.bind(null),
		"needs a FlankEffect": actor.apply_effect.bind(null),
		"position is [NaN": actor.teleport.bind(nowhere),
		"position is [1000000000": actor.respawn.bind(Vector3.ONE * 1e9),
		"velocity is": actor.add_impulse.bind(nowhere),
		"point is": actor.aim_at.bind(nowhere),
		"look is": actor.add_look.bind(Vector2(INF, 0)),
		"move_input is": actor.set_move_input.bind(Vector2(NAN, 0)),
		"health is NaN": actor.set_health.bind(NAN),
		"armor is -1": actor.set_armor.bind(-1),
		'no attribute "luck"': actor.set_attribute.bind(&"luck", 1),
		'tag is "two words"': actor.add_tag.bind(&"two words"),
		"own weapons": actor.equip.bind(null),
		"ammo is -1": actor.weapon.set_ammo.bind(-1),
		"stance is 9": actor.get_node("Motor").set_stance.bind(9),
		"zoom is NaN": actor.get_node("AimComponent").begin_aim.bind(NAN),
		"side is -1": actor.get_node("Cover").lean.bind(-1),
		"threat is": actor.get_node("Cover").find_best.bind(nowhere),
		"ticks is -1": world.step.bind(-1),
		"radius is -2": world.make_noise.bind(Vector3.ZERO, -2),
		"from is": world.is_line_clear.bind(nowhere, Vector3.ZERO),
		'no scene named "ghost"': world.spawn.bind(&"ghost", Transform3D.IDENTITY),
	}
	for message in calls:
		expect_error(message)
		calls[message].call()
		check(world.save_state() == before, message)


func test_a_node_that_is_moved_out_of_the_world_is_put_back():
	expect_error("position is")
	var actor := soldier()
	world.step(2)
	actor.position.x = 1e9
	world.step(2)
	equal(actor.position, Vector3.ZERO)


func test_a_component_without_an_actor_says_what_to_do():
	expect_warning("make it a child of a FlankActor")
	expect_error("make it a child of a FlankActor")
	var weapon := FlankWeapon.new()
	add_child(weapon)
	weapon.pull_trigger()
	world.step()
	equal([weapon.ammo, weapon.state], [0, FlankWeapon.STATE_IDLE])


func test_a_broken_resource_is_named_and_the_rest_of_the_actor_works():
	expect_error('ammo_type is "nine mm"')
	expect_error("remove Motor2")
	var actor := actor_with([FlankMotor.new(), FlankMotor.new(), FlankWeapon.new()])
	var definition := FlankWeaponDefinition.new()
	definition.ammo_type = &"nine mm"
	actor.get_node("Weapon").definition = definition
	actor.move_input = Vector2(0, -1)
	world.step(30)
	check(actor.position.z < -1)


func test_an_actor_can_be_freed_in_its_own_died_handler():
	var shooter := soldier()
	var victim := target(Vector3(0, 0, -5))
	victim.health = 1
	victim.died.connect(func(_damage): victim.queue_free())
	var hit := shoot(shooter, Vector3(0, 1.2, -5)).hits[0]
	await frames(1)
	equal([hit.lethal, hit.actor, hit.collider], [true, null, null])
	check(shoot(shooter, Vector3(0, 1.7, -5)).hits.is_empty())


func test_a_target_can_be_freed_at_once_between_a_shot_and_its_hit():
	var shooter := soldier()
	var victim := target(Vector3(0, 0, -5))
	var hits := record(shooter.weapon.hit_confirmed)
	shooter.weapon.fired.connect(func(_shot): victim.free())
	shoot(shooter, Vector3(0, 1.2, -5))
	equal([hits.size(), hits[0].actor], [1, null])


func test_a_source_that_was_freed_reads_as_null():
	var victim := target(Vector3.ZERO)
	var damage := FlankDamage.new()
	damage.amount = 10
	damage.source = target(Vector3.ONE)
	damage.source.free()
	victim.apply_hit(damage)
	equal([victim.health, damage.source], [90.0, null])


func test_the_scene_can_change_inside_fired():
	var level := Node3D.new()
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	for node in [world, ground, soldier(), target(Vector3(0, 0, -5))]:
		node.reparent(level)
	var weapon: FlankWeapon = level.get_child(2).weapon
	weapon.fired.connect(func(_shot): get_tree().change_scene_to_node(Node.new()))
	weapon.pull_trigger()
	world.auto_step = true
	await frames(5)
	check(not is_instance_valid(level))
	get_tree().unload_current_scene()


func test_handlers_can_call_back_but_not_step():
	expect_error("step() cannot be called from a signal or a hook of a tick")
	var shooter := soldier()
	var saved := world.save_state()
	var on_fired := func(_shot):
		shooter.apply_damage(10)
		shooter.add_child(FlankWeapon.new())
		target(Vector3(9, 0, 9))
		world.step()
		world.load_state(saved)
	shooter.weapon.fired.connect(on_fired)
	shooter.weapon.pull_trigger()
	world.step(3)
	equal([shooter.health, shooter.weapon.ammo, shooter.get_weapons().size()], [100.0, 30, 1])
