extends "res://tests/network/network_case.gd"
## A mission in co-op.


func test_a_late_joiner_a_wipe_a_checkpoint_and_a_save_on_the_host():
	await host(_furnish)
	var first := await join(_furnish)
	twin(first.local_actor, server).teleport(Vector3(20, 0, 0))
	await until(func(): return _statuses(first) == [1, 2, 1])
	var late := await join(_furnish)
	await until(func(): return _statuses(late) == [1, 2, 1])
	var saves: FlankSaves = server.get_node("../Saves")
	equal(saves.save_slot("together"), OK)
	expect_error("only the server saves and loads")
	equal(late.get_node("../Saves").save_slot("alone"), ERR_UNAVAILABLE)

	var reports := record(late.get_node("../Mission").ended)
	for way in [server.get_node("../Mission").retry, saves.load_slot.bind("together")]:
		_players().map(func(actor): actor.apply_damage(1000.0))
		await until(func(): return _statuses(late) == [3, 2, 4])
		equal(late.get_node("../Mission").retry(), ERR_UNAVAILABLE)
		equal(way.call(), OK)
		await until(func(): return _statuses(late) == [1, 2, 1])
		await until(func(): return [first, late].all(_stands))

	_players().map(func(actor): actor.teleport(Vector3(-20, 0, 0)))
	await until(func(): return reports.size() == 3)
	equal(reports.map(func(report): return report.succeeded), [false, false, true])
	DirAccess.remove_absolute(saves.folder.path_join("together.flanksave"))


func _stands(network: FlankNetwork) -> bool:
	return network.local_actor != null and network.local_actor.is_alive()


func _players() -> Array:
	return server.get_parent().find_children("*", "FlankActor", true, false)


func _statuses(network: FlankNetwork) -> Array:
	var paths := ["../Mission", "../Mission/Steps/Reach", "../Mission/Steps/Leave"]
	return paths.map(func(path): return network.get_node(path).status)


func _furnish(root: Node) -> void:
	var saves := named(FlankSaves.new(), "Saves", root)
	saves.folder = "user://test_missions"
	saves.level_name = "yard"
	var mission := named(FlankOperation.new(), "Mission", root)
	var steps := named(FlankObjective.new(), "Steps", mission)
	steps.kind = FlankObjective.KIND_IN_ORDER
	named(FlankObjective.new(), "Reach", steps).position = Vector3(20, 0, 0)
	var leave := named(FlankObjective.new(), "Leave", steps)
	leave.kind = FlankObjective.KIND_EXTRACT
	leave.position = Vector3(-20, 0, 0)
	var trigger := named(FlankLevelTrigger.new(), "Reached", mission)
	trigger.condition = FlankLevelTrigger.CONDITION_OBJECTIVE_DONE
	trigger.target = ^"../Steps/Reach"
	named(FlankLevelAction.new(), "Keep", trigger).kind = FlankLevelAction.KIND_CHECKPOINT
