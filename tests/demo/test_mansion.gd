extends "mansion_case.gd"


func test_the_party_runs_by_itself():
	await open()
	await wait(30.0)
	var guests: FlankCrowd = level.get_node("People/Guests")
	equal([guests.get_positions().size(), level.find_children("*", "FlankGuard").size()], [400, 20])
	for activity in [FlankCrowd.ACTIVITY_WALKING, FlankCrowd.ACTIVITY_TALKING]:
		check(guests.get_activities().count(activity) > 20)
	equal([world.get_stealth_warnings(), worst], [[], 0])
	equal(guard("Dining").get_node("Guard").task, FlankAppointment.TASK_SIT)
	await until(func(): return guard("Steward").get_node("Guard").verb == &"drink", "a drink")


func test_the_mission_is_finished_unseen_by_shadow():
	await open()
	player.stance = FlankMotor.STANCE_CROUCHED
	await go([Vector2(-25, 26), Vector2(-10, 26)])
	await shoot_lamp("Drive")
	await until(_is_calm, "calm after the lamp")
	await go([Vector2(6, 27), Vector2(8, 31), Vector2(30, 31), Vector2(40, 20), Vector2(40.2, 6)])
	await until(func(): return guard("Yard").position.z < -15, "the yard's patrol to leave")
	await go([Vector2(39, 5), Vector2(31, -2)])
	await shoot_lamp("Yard")
	await until(_is_calm, "calm after the lamp")
	await go([Vector2(29.8, -6), Vector2(29.8, -15.5)])
	await until(func(): return guard("Library").position.x < 16, "the library's patrol")
	await act(kit.use_door, 0.7)
	await go([Vector2(27, -15.5), Vector2(25, -18.2)])
	await act(kit.use_door, 0.7)
	await go([Vector2(25, -20.5)])
	await act(kit.use_door, 0.1)
	await go([Vector2(21.5, -20)])
	await act(kit.get_node("Gear").use_gadget.bind(&"emp"), 0.3)
	await go([Vector2(19.5, -22.3), Vector2(25, -19.8)])
	equal(level.get_node("%Objective").text, "Get to the van")
	await until(func(): return guard("Library").position.x > 20, "the library's patrol")
	await until(func(): return guard("Library").position.x < 16, "the library's patrol")
	await act(kit.use_door, 0.7)
	await go([Vector2(25, -17.5), Vector2(27.5, -15.5), Vector2(29.8, -15.5), Vector2(30, 4)])
	await go([Vector2(29.5, 22), Vector2(36.3, 28.5)])
	equal([level.mission.get_report().succeeded, alarms], [true, []], str(rises))
	check(worst < FlankPerception.AWARENESS_ALERT, str(rises))
	equal(rises.filter(func(rise): return "enemy" in rise[2]), [])
	equal(player.get_worn_disguise(), "")


func test_the_mission_is_finished_by_disguise():
	await open()
	await _choke_and_drag_the_lookout()
	await go([Vector2(-26.6, 27.4)])
	await act(kit.hide_body, 0.2)
	await act(kit.take_disguise, 3.5)
	equal(player.get_worn_disguise(), "uniform")
	player.stance = FlankMotor.STANCE_STANDING
	await go([Vector2(-24, 24), Vector2(-24, 21), Vector2(-10.5, 20.5), Vector2(-10.5, 13.5)])
	await go([Vector2(-8, 3), Vector2(-8, -2), Vector2(9, -6), Vector2(12.2, -5)])
	await until(func(): return guard("Captain").position.x > 26, "the captain to go east")
	await until(func(): return guard("Captain").position.x < 16, "the captain to go west")
	await until(func(): return guard("Captain").position.z < -9, "the captain to face the wall")
	await act(kit.use_door, 0.7)
	await go([Vector2(15, -4), Vector2(26, -4), Vector2(26, -13.5), Vector2(25, -18.2)])
	await act(kit.use_door, 0.7)
	await go([Vector2(25, -20.5)])
	check(kit.is_trespassing, "no uniform belongs in the study")
	await act(kit.use_door, 0.1)
	await go([Vector2(21.5, -20)])
	await act(kit.get_node("Gear").use_gadget.bind(&"emp"), 0.3)
	await go([Vector2(19.5, -22.3), Vector2(25, -19.8)])
	await act(kit.use_door, 0.7)
	await go([Vector2(25, -17.5), Vector2(28.2, -15.5)])
	await act(kit.use_door, 0.7)
	await go([Vector2(31, -15.5), Vector2(30, 4), Vector2(29.5, 22), Vector2(36.3, 28.5)])
	equal([level.mission.get_report().succeeded, alarms], [true, []], str(rises))
	check("No alarm" in level.get_node("%Outcome").text)


func test_a_body_that_is_left_out_raises_the_alarm():
	await open()
	var found := record(world.body_found)
	await _choke_and_drag_the_lookout()
	await until(func(): return guard("WestGarden").position.x > -9, "the patrol to be far")
	await go([Vector2(-23, 21.2), Vector2(-20.5, 20)])
	await act(kit.drop_body, 0.1)
	await go([Vector2(-24, 22), Vector2(-25, 31)])
	await until(func(): return not alarms.is_empty(), "the alarm")
	equal(found.map(func(incident): return incident.actor), [guard("Lookout")], str(rises))
	check(level.get_node("%Alarm").visible and level.mission.get_report().alarms == 1)
	await wait(3.0)
	equal(guard("EastGarden").get_node("Guard").duty, FlankGuard.DUTY_SEARCH)


func test_one_who_walks_in_as_he_is_is_caught_and_a_load_undoes_it():
	await open()
	var start := world.save_state()
	await go([Vector2(-33, 20), Vector2(-32, 11), Vector2(-26, 8)])
	await until(func(): return not player.is_alive(), "the guards")
	check("CAUGHT" in level.get_node("%Outcome").text)
	await wait(8.0)
	check(
		(
			(
				level.get_node("People/SouthExit").departures
				+ level.get_node("People/WestExit").departures
			)
			> 50
		)
	)
	world.load_state(start)
	equal([level.get_node("%Outcome").text, level.get_node("%Alarm").visible], ["", false])


func _choke_and_drag_the_lookout() -> void:
	player.stance = FlankMotor.STANCE_CROUCHED
	await go([Vector2(-28.5, 28), Vector2(-28.5, 24.7)])
	await act(kit.take_down, 2.2)
	await act(kit.drag_body, 0.1)


func _is_calm() -> bool:
	var guards := level.find_children("*", "FlankGuard")
	return guards.all(func(brain): return brain.duty == FlankGuard.DUTY_ROUTINE)
