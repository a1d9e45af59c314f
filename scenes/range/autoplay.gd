extends "res://scenes/range/pilot.gd"
## Tours the range with scripted input, logs an error for what does not happen, and quits.

const Drill := preload("res://scenes/range/stations/drill.gd")
const RecoilWall := preload("res://scenes/range/stations/recoil_wall.gd")
const WorkshopTour := preload("res://scenes/range/stations/workshop/tour.gd")
const CHEST := Vector3.UP * 1.2
const HEAD := Vector3.UP * 1.65
## Seconds between bursts. Sooner, and the next burst carries on up the recoil pattern.
const RECOIL_SETTLES := 0.45

var _range: Node3D
var _motor: FlankMotor
var _failures := 0


func _ready() -> void:
	await get_tree().scene_changed
	_range = get_tree().current_scene
	actor = _range.get_node("Player")
	_motor = actor.get_node("Motor")
	await wait(0.6)
	for station: Callable in [
		_lanes,
		_third_person,
		_recoil_wall,
		_course,
		_movers,
		_panels,
		_pads,
		_workshop,
		_cover,
		_drill
	]:
		await station.call()
	print("autoplay: %.1f s of game time" % (float(actor.world.tick) / actor.world.tick_rate))
	await _visit_mansion()
	await _visit_depot()
	await _visit_house()
	await _visit_battle()
	get_tree().current_scene.queue_free()
	await wait(0.1)
	# The mixer lets go of stopped sounds on its own thread; quitting sooner reports them as leaks.
	OS.delay_msec(250)
	await wait(0.1)
	print("autoplay: done")
	get_tree().quit(1 if _failures > 0 else 0)


func _expect(happened: bool, what: String) -> void:
	if happened:
		print("autoplay: ", what)
	else:
		_failures += 1
		var place := actor.simulated_position if is_instance_valid(actor) else Vector3.ZERO
		push_error("autoplay: expected that %s (player at %s)" % [what, place])


func _visit_mansion() -> void:
	get_tree().change_scene_to_file("res://scenes/mansion/mansion.tscn")
	await get_tree().scene_changed
	actor = get_tree().current_scene.get_node("Player")
	var patrol: FlankActor = get_tree().current_scene.get_node("People/Guards/Yard")
	var post := patrol.position
	await wait(8.0)
	_expect(patrol.position.distance_to(post) > 2.0, "the mansion's guards patrol")


func _visit_depot() -> void:
	get_tree().change_scene_to_file("res://scenes/depot/depot.tscn")
	await get_tree().scene_changed
	var party: FlankParty = get_tree().current_scene.get_node("Party")
	var order := FlankOrder.new()
	actor = party.focus
	order.actor = actor
	order.position = actor.position + Vector3.LEFT * 4.0
	party.queue(order)
	await wait(3.0)
	_expect(order.status == FlankOrder.STATUS_DONE, "the depot's scout follows an order")


func _visit_house() -> void:
	get_tree().change_scene_to_file("res://scenes/house/house.tscn")
	await get_tree().scene_changed
	await wait(0.1)
	var house := get_tree().current_scene
	house.get_node("Planner/Conductor").call(&"go")
	await wait(4.0)
	var mission: FlankMission = house.get_node("Mission")
	_expect(mission.due_code == &"alpha", "the house's squads stack up and wait for their code")


func _visit_battle() -> void:
	get_tree().change_scene_to_file("res://scenes/battle/battle.tscn")
	await get_tree().scene_changed
	await wait(1.0)
	var lockstep: FlankLockstep = get_tree().current_scene.get_node("Match")
	_expect(lockstep.get_side(0).gathered[0] > 0, "the RTS's computer players gather")


func _lanes() -> void:
	Input.action_press(&"flank_sprint")
	await hold(&"flank_forward", 1.2)
	Input.action_release(&"flank_sprint")
	_expect(actor.simulated_position.z < 4.0, "the player sprints to the firing line")
	await stand_at(Vector3.ZERO)
	var near: FlankActor = _range.get_node("Lanes/Near")
	await shoot(near.global_position + CHEST, 0.45)
	_expect(not near.is_alive(), "the rifle drops a target")

	await draw(2)
	var plate: FlankActor = _range.get_node("Lanes/NearPlate")
	var rings: Array[FlankDamage] = []
	plate.damaged.connect(func(damage: FlankDamage) -> void: rings.append(damage))
	await shoot(plate.global_position + Vector3.UP * 1.4)
	_expect(rings.size() == 1, "the pistol rings a plate")

	Input.action_press(&"flank_aim")
	await draw(4)
	await wait(0.4)
	var far: FlankActor = _range.get_node("Lanes/Far")
	await until(_runner_is_aside, 1.5)
	await shoot(far.global_position + HEAD)
	Input.action_release(&"flank_aim")
	_expect(not far.is_alive(), "the marksman rifle lands a headshot at 40 m")

	await draw(3)
	await until(near.is_alive, 2.0)
	await stand_at(Vector3(0.0, 0.0, -6.0))
	_expect(near.is_alive(), "the target gets up again")
	await shoot(near.global_position + CHEST)
	_expect(not near.is_alive(), "one shell drops it at 4 m")
	await draw(1)


## True when neither moving target is about to cross the line to the far one.
func _runner_is_aside() -> bool:
	var walker: Node3D = _range.get_node("Lanes/Walker")
	var runner: Node3D = _range.get_node("Lanes/Runner")
	return absf(walker.position.x - 1.1) > 0.9 and absf(runner.position.x - 2.1) > 1.2


func _third_person() -> void:
	var walker: FlankActor = _range.get_node("Squad/Walker")
	var camera: Camera3D = actor.get_node("ShoulderCamera")
	await stand_at(Vector3(-1.0, 0.0, -2.5), 60.0)
	await press(&"flank_switch_view")
	_expect(camera.current, "the view switches to the shoulder")
	await draw(4)
	Input.action_press(&"flank_aim")
	await wait(0.6)
	_expect(not camera.current, "a scope is still looked through")
	await draw(1)
	await wait(0.3)
	Input.action_press(&"flank_fire")
	var tracked := func() -> bool:
		look_through(camera, walker.global_position + Vector3.UP * 0.85)
		return not walker.is_alive()
	var killed := await until(tracked, 2.5)
	Input.action_release(&"flank_fire")
	Input.action_release(&"flank_aim")
	_expect(killed and camera.current, "a patrolling mannequin is shot over the shoulder")
	await tap(&"flank_reload")
	await wait(2.1)
	var head: Node3D = walker.find_children("Head", "PhysicalBone3D", true, false).front()
	_expect(head != null and head.global_position.y < 0.5, "it falls to the ground")
	await press(&"flank_switch_view")
	_expect(not camera.current, "the view switches back")


func _recoil_wall() -> void:
	var wall: RecoilWall = _range.get_node("RecoilWall")
	await stand_at(wall.global_position + Vector3.BACK * 10.0)
	await shoot(wall.global_position + HEAD, 1.5)
	_expect(wall.shot_count() >= 15, "the recoil wall plots a burst")
	await tap(&"flank_reload")


func _course() -> void:
	await stand_at(Vector3(-20.6, 0.0, 17.0), 180.0)
	await hold(&"flank_forward", 1.8)
	_expect(actor.simulated_position.y > 2.3, "the stairs lead to the deck")
	await stand_at(Vector3(-14.4, 0.0, 18.6), 180.0)
	await hold(&"flank_forward", 1.4)
	_expect(actor.simulated_position.y > 2.3, "so does the 40 degree slope")
	_expect(actor.weapon.ammo == 30, "a reload fills the magazine")

	await stand_at(Vector3(-6.0, 0.0, 16.9), 180.0)
	await hold(&"flank_forward", 0.4)
	var blocked := actor.simulated_position.z < 17.3
	await tap(&"flank_prone")
	await hold(&"flank_forward", 1.0)
	_expect(blocked and actor.simulated_position.z > 17.9, "the low gap admits only a crawl")
	await stand_at(Vector3(-6.0, 0.0, 15.0), 180.0)
	await tap(&"flank_prone")


func _movers() -> void:
	var turntable: Node3D = _range.get_node("Course/Turntable")
	await stand_at(turntable.to_global(Vector3(0.0, 0.2, -2.0)), 180.0)
	var boarded := actor.simulated_position
	await wait(0.6)
	_expect(actor.simulated_position.distance_to(boarded) > 0.4, "the turntable carries the player")

	var lift: Node3D = _range.get_node("Course/Lift")
	await stand_at(lift.global_position + Vector3.UP * 0.35)
	var height := lift.global_position.y
	var moved := await until(
		func() -> bool: return absf(lift.global_position.y - height) > 1.0, 4.0
	)
	var above := actor.simulated_position.y - lift.global_position.y
	_expect(moved and absf(above - 0.2) < 0.15, "so does the lift")


func _panels() -> void:
	for material: String in ["Wood", "Concrete"]:
		var dummy: FlankActor = _range.get_node("Panels/%s/Dummy" % material)
		await stand_at(dummy.global_position + Vector3.BACK * 6.0)
		await shoot(dummy.global_position + Vector3.UP * 1.1, 0.12)
		if material == "Wood":
			_expect(dummy.health < dummy.max_health, "bullets pierce wood")
		else:
			_expect(dummy.health == dummy.max_health, "concrete stops them")


func _pads() -> void:
	await _visit("ShockPad")
	var hurt := actor.health
	_expect(hurt < actor.max_health, "the live floor hurts")
	await _visit("AidPad")
	await _visit("AmmoPad")
	_expect(actor.health > hurt, "first aid heals")
	_expect(actor.weapon.reserve == 240, "the ammo pad resupplies")


func _visit(pad: String) -> void:
	await stand_at((_range.get_node(pad) as Node3D).global_position)
	await wait(0.2)


func _workshop() -> void:
	var tour := WorkshopTour.new()
	tour.actor = actor
	add_child(tour)
	await tour.visit(_range.get_node("Workshop"), _expect)
	tour.free()


func _cover() -> void:
	var cover: FlankCover = actor.get_node("Cover")
	await stand_at(Vector3(25.8, 0.0, -2.0))
	await tap(&"flank_cover")
	await hold(&"flank_right", 0.6)
	await hold(&"flank_lean_right", 0.3)
	_expect(cover.is_in_cover() and cover.lean_amount > 0.5, "the player leans out of high cover")
	await tap(&"flank_cover")
	await stand_at(Vector3(16.4, 0.0, -2.0))
	await tap(&"flank_cover")
	await wait(0.4)
	_expect(_motor.stance == FlankMotor.STANCE_CROUCHED, "low cover crouches the player")
	await tap(&"flank_cover")


func _drill() -> void:
	var drill: Drill = _range.get_node("Drill")
	await stand_at(Vector3(14.0, 0.0, 1.0))
	await shoot((drill.get_node("StartPlate") as Node3D).global_position + Vector3.UP * 1.4)
	_expect(drill.phase == Drill.Phase.COUNTDOWN, "the start plate begins the drill")
	await tap(&"flank_reload")
	await stand_at(Vector3(19.5, 0.0, 0.0))
	while drill.phase != Drill.Phase.IDLE:
		var target := _visible_target(drill)
		if target != null:
			await shoot(target.global_position + Vector3.UP * 1.6, 0.12)
			await wait(RECOIL_SETTLES)
		elif drill.targets.is_empty():
			await wait(0.1)
		else:
			Input.action_release(&"flank_aim")
			actor.aim_at(Vector3(19.5, HEAD.y, -40.0))
			Input.action_press(&"flank_sprint")
			await hold(&"flank_forward", 0.2)
			Input.action_release(&"flank_sprint")
			continue
		Input.action_press(&"flank_aim")
	Input.action_release(&"flank_aim")
	_expect(drill.kills == 12 and drill.best > 1200, "the drill is cleared and scored")
	await wait(0.5)


func _visible_target(drill: Drill) -> FlankActor:
	for target: FlankActor in drill.targets:
		if actor.world.is_line_clear(actor.eye_transform.origin, target.global_position + HEAD):
			return target
	return null
