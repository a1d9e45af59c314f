extends "network_case.gd"

const GUARD := preload("res://addons/flank/prefabs/guard.tscn")


func test_a_client_sees_a_guard_drink_and_then_sit():
	await host(_furnish)
	var client := await join(_furnish)
	var actor: FlankActor = client.get_node("../Guard")
	var guard: FlankGuard = actor.get_node("Guard")
	var held: Node3D = actor.get_node("Character").held_weapon
	await frames(60)
	equal([guard.verb, held.model, held.has_node("Cup")], [&"drink", null, true])
	await frames(300)
	equal([guard.task, actor.stance], [FlankAppointment.TASK_SIT, FlankMotor.STANCE_CROUCHED])
	equal([guard.verb, held.model, held.has_node("Cup")], [&"", null, false])


func _furnish(root: Node) -> void:
	var schedule: FlankSchedule = named(FlankSchedule.new(), "Schedule", root)
	var entries := [
		[FlankAppointment.TASK_CUSTOM, &"juggle", 0.0, Vector3(20, 0, -4)],
		[FlankAppointment.TASK_CUSTOM, &"drink", 5.0, Vector3(0, 0, -4)],
		[FlankAppointment.TASK_SIT, &"", 60.0, Vector3(0, 0, -4)],
	]
	for entry in entries:
		var appointment := FlankAppointment.new()
		appointment.task = entry[0]
		appointment.verb = entry[1]
		appointment.seconds = entry[2]
		appointment.position = entry[3]
		appointment.radius = 0.0
		schedule.add_child(appointment, true)
	var actor: FlankActor = GUARD.instantiate()
	actor.team = 0
	actor.position = Vector3(0, 0, -4)
	actor.get_node("Guard").schedule = schedule
	actor.get_node("Character").rests_unseen = false
	root.add_child(actor)
