extends "level_case.gd"
## Saves that are loaded in a later version of their level.

const DUMMY := preload("res://addons/flank/prefabs/target_dummy.tscn")


## Builds the level anew. Each actor is at the X that goes with its name.
func _build(places: Dictionary, player := "") -> void:
	for child in get_children():
		child.free()
	_enter_tree()
	for title in places:
		var actor := FlankActor.new()
		actor.name = title
		actor.position.x = places[title]
		if title == player:
			actor.add_child(FlankPlayerInput.new())
		add_child(actor)
	world.step(2)


func _healths() -> Dictionary:
	await frames(1)
	var healths := {}
	for actor in find_children("*", "FlankActor", false, false):
		healths[String(actor.name)] = actor.health
	return healths


func test_an_added_actor_stays_and_those_freed_or_added_in_play_go():
	_build({Old = 0, Freed = 3})
	$Freed.free()
	$Old.apply_damage(10)
	var saved := world.save_state()
	_build({Old = 0, Freed = 3, New = 6})
	for again in 2:
		$New.apply_damage(50)
		target(Vector3.BACK).name = "Latecomer"
		equal(world.load_state(saved), OK)
		equal(await _healths(), {Old = 90, New = 100})
	$New.free()
	saved = world.save_state()
	_build({Old = 0, Freed = 3, New = 6})
	world.load_state(saved)
	equal(await _healths(), {Old = 90})


func test_a_renamed_actor_keeps_its_state_through_every_later_save():
	_build({Player = 0, Guard = 3, Freed = 6, Crate = 9}, "Player")
	$Player.apply_damage(10)
	$Guard.apply_damage(20)
	$Freed.free()
	var saved := world.save_state()
	for later in 2:
		_build({Hero = 1, Sentry = 3, Gone = 6, Crate = 9}, "Hero")
		equal(world.load_state(saved), OK)
		equal(await _healths(), {Hero = 90, Sentry = 80, Crate = 100})
		saved = world.save_state()


func test_a_slot_of_the_same_level_loads_though_every_actor_is_renamed():
	var folder := DirAccess.create_temp("flank_saves")
	for title in ["Player", "Hero"]:
		_build({title: 0}, title)
		var saves := FlankSaves.new()
		saves.folder = folder.get_current_dir()
		add_child(saves)
		if title == "Player":
			$Player.apply_damage(10)
		equal(saves.quick_save() if title == "Player" else saves.quick_load(), OK)
	equal(await _healths(), {Hero = 90})


func test_a_weapon_that_a_script_gave_is_in_the_saves_from_then_on():
	_build({Player = 0})
	var unarmed := world.save_state()
	var gift := FlankWeapon.new()
	gift.definition = load("res://addons/flank/presets/weapons/pistol.tres")
	$Player.add_child(gift)
	world.step(60)
	gift.pull_trigger()
	world.step(2)
	var expected := [gift.definition.weapon_id, gift.definition.magazine_size - 1]
	var armed := world.save_state()
	world.load_state(unarmed)
	equal($Player.get_weapons(), [])
	_build({Player = 0})
	world.load_state(armed)
	equal([$Player.weapon.definition.weapon_id, $Player.weapon.ammo], expected)


## A scene file's worth of dummies, by name and X. `on_ready` stands for the script of its root.
func _open(places: Dictionary, on_ready := func(): pass) -> void:
	for child in get_children():
		child.free()
	_enter_tree()
	world.spawnable_scenes = {&"dummy": DUMMY}
	for title in places:
		_add_dummy(title, places[title]).owner = self
	on_ready.call()
	await frames(1)
	world.step(2)


func _add_dummy(title: String, x: float) -> FlankActor:
	var dummy: FlankActor = DUMMY.instantiate()
	dummy.name = title
	dummy.position.x = x
	add_child(dummy)
	return dummy


func test_a_removed_actor_is_gone_and_a_stranger_in_its_place_starts_afresh():
	await _open({Kept = 0, Removed = 3, Replaced = 6})
	$Replaced.apply_damage(30)
	var saved := world.save_state()
	await _open({Kept = 0, Added = 9}, func(): actor_with([], Vector3.RIGHT * 6).name = "Hostage")
	for again in 2:
		equal(world.load_state(saved), OK)
		equal(await _healths(), {Kept = 100, Added = 100, Hostage = 100})
		$Added.free()


func test_continuing_neither_doubles_nor_revives_what_the_levels_script_adds():
	var at := func(x): return Transform3D(Basis(), Vector3.RIGHT * x)
	var ways := [
		func(x): _add_dummy.call_deferred("Late%d" % x, x),
		func(x): world.spawn.call_deferred(&"dummy", at.call(x)),
		func(x): _add_dummy("Any%d" % randi(), x + randf()),
	]
	for way in ways:
		await _open({Kept = -9}, func(): [3, 6].map(way))
		var added := find_children("*", "FlankActor", false, false).slice(1)
		added[0].apply_damage(30)
		added[1].free()
		for again in 3:
			var saved := world.save_state()
			var resume := func():
				[3, 6].map(way)
				equal(world.load_state(saved), OK)
			await _open({Kept = -9}, resume)
			var healths: Array = (await _healths()).values()
			healths.sort()
			equal(healths, [70, 100], "way %d" % ways.find(way))
