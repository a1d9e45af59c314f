extends "res://tests/network/network_case.gd"
## Stealth runs on the server, and every client sees it.


func test_a_clients_takedown_and_the_servers_lamps_minds_and_crowd_reach_a_late_joiner():
	await host(_furnish)
	var client := await join(_furnish)
	var victim: FlankActor = server.get_node("../Victim")
	twin(client.local_actor, server).teleport(victim.position + Vector3.BACK * 1.2)
	await frames(20)
	var kit: FlankInfiltrator = client.local_actor.get_node("Kit")
	var starts := record(kit.takedown_started)
	equal(kit.check(FlankInfiltrator.ACT_TAKEDOWN), "")
	kit.take_down()
	await until(twin(victim, client).is_unconscious)
	equal([starts.size(), kit.marks], [1, 1])
	server.get_node("../Lamp/Light").is_on = false
	victim.world.raise_alarm(1, Vector3.ZERO)

	var late := await join(_furnish)
	check(twin(victim, late).is_unconscious())
	equal([late.get_node("../Lamp").visible, late.local_actor.world.is_alarm_on(1)], [false, true])
	equal(late.get_node("../Other/Senses").awareness, FlankPerception.AWARENESS_ALERT)
	var places := [late, server].map(func(side): return side.get_node("../Crowd").get_positions())
	near(places[0][9], places[1][9], 0.2)


func _furnish(root: Node) -> void:
	var spy := soldier()
	named(FlankInfiltrator.new(), "Kit", spy)
	root.get_node("Network").player_scene = packed(spy)
	for row in [["Victim", Vector3(20, 0, 0)], ["Other", Vector3(-20, 0, 0)]]:
		var guard := FlankActor.new()
		guard.team = 1
		guard.position = row[1]
		named(FlankMotor.new(), "Motor", guard)
		named(FlankPerception.new(), "Senses", guard)
		named(guard, row[0], root)
	named(FlankLight.new(), "Light", named(OmniLight3D.new(), "Lamp", root))
	named(FlankExit.new(), "Exit", root)
	named(FlankCrowd.new(), "Crowd", root).position = Vector3(0, 0, 30)
