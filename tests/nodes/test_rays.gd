extends "level_case.gd"
## Lines of sight and rays.

const EYE := Vector3(0, 1.2, 0)


func test_a_batch_answers_as_single_calls_do() -> void:
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	var point := func(): return Vector3(rng.randf_range(-20, 20), 1, rng.randf_range(-20, 20))
	for i in 20:
		block(point.call(), Vector3(2, 2, 2))
	var starts := PackedVector3Array()
	var ends := PackedVector3Array()
	var expected := PackedByteArray()
	for i in 5000:
		starts.append(point.call())
		ends.append(point.call())
		expected.append(int(world.is_line_clear(starts[i], ends[i])))
	check(expected.count(0) > 50 and expected.count(1) > 50)
	for count in [1, 3, 0]:
		FlankWorld.set_thread_count(count)
		equal(world.are_lines_clear(starts, ends), expected)
	expect_error("the number of threads")
	FlankWorld.set_thread_count(-1)


func test_a_batch_of_unequal_lists_is_refused() -> void:
	expect_error("the length of ends")
	equal(world.are_lines_clear([EYE, EYE], [EYE]), [])


func test_a_bad_line_is_named_and_the_others_are_answered() -> void:
	expect_error("starts[1] is")
	equal(world.are_lines_clear([EYE, Vector3.INF, EYE], [EYE * 2, EYE, -EYE]), [1, 0, 0])


func test_a_ray_stops_at_the_nearer_of_a_wall_and_an_actor() -> void:
	var wall := block(Vector3(0, 1, -10), Vector3(4, 2, 1))
	var hit := world.cast_ray(EYE, EYE + Vector3.FORWARD * 20)
	equal([hit.collider, hit.actor], [wall, null])
	near(hit.position, Vector3(0, 1.2, -9.5), 0.001)
	near(hit.normal, Vector3.BACK, 0.001)
	target(Vector3.FORWARD * 15)
	equal(world.cast_ray(EYE, EYE + Vector3.FORWARD * 20).collider, wall)
	var victim := target(Vector3.FORWARD * 5)
	hit = world.cast_ray(EYE, EYE + Vector3.FORWARD * 20)
	equal([hit.collider, hit.actor], [victim, victim])
	near(hit.position.z, -4.8, 0.15)


func test_a_ray_passes_the_dead_and_the_ignored() -> void:
	var first := target(Vector3.FORWARD * 3)
	var second := target(Vector3.FORWARD * 6)
	var far := EYE + Vector3.FORWARD * 20
	equal(world.cast_ray_ignoring(EYE, far, first).actor, second)
	second.apply_damage(1000)
	equal(world.cast_ray_ignoring(EYE, far, first), null)
	equal(world.cast_ray(EYE, EYE), null)


func test_a_ray_with_a_bad_end_names_it() -> void:
	expect_error("to")
	equal(world.cast_ray(EYE, Vector3(NAN, 0, 0)), null)
