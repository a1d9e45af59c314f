extends "res://tests/runner/case.gd"
## What the runner must accept. What it must reject is in faults/.

signal bare
signal single(value)
signal pair(first, second)

var _physics_frames := 0


func _physics_process(_delta):
	_physics_frames += 1


func test_equal_looks_past_the_representation():
	equal(1, 1.0)
	equal([&"a", 2], ["a", 2.0])
	equal(PackedStringArray(["a"]), ["a"])
	equal({&"a": [1]}, {"a": [1.0]})
	equal(get_node_or_null("Missing"), null)


func test_near_takes_numbers_and_vectors():
	near(1, 1.05, 0.1)
	near(Vector2.ONE, Vector2(1, 1.05), 0.1)
	near(Vector3.ONE, Vector3(1, 1, 1.05), 0.1)


func test_frames_resumes_after_whole_physics_frames():
	await frames(1)
	equal(_physics_frames, 1)
	await frames(3)
	equal(_physics_frames, 4)


func test_each_test_has_a_fresh_instance_and_its_own_world():
	equal(_physics_frames, 0)
	check(get_world_3d() != get_tree().root.find_world_3d())


func test_record_collects_arguments():
	var emissions = [record(bare), record(single), record(pair)]
	bare.emit()
	single.emit(1)
	single.emit(2)
	pair.emit(3, 4)
	equal(emissions, [[[]], [1, 2], [[3, 4]]])


func test_two_recordings_of_one_signal_are_independent():
	var early = record(single)
	single.emit(1)
	var late = record(single)
	single.emit(2)
	equal([early, late], [[1, 2], [2]])


func test_announced_messages_are_no_failure():
	expect_error("on purpose")
	expect_warning("by design")
	push_error("logged on purpose")
	push_warning("logged by design")


func test_a_node_queued_for_deletion_is_no_orphan():
	var node = Node.new()
	node.queue_free()
	check(node.is_queued_for_deletion())
