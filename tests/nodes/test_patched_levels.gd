extends "level_case.gd"
## Saves that are loaded in a later version of their level.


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
