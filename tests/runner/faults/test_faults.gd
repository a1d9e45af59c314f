extends "res://tests/runner/case.gd"
## Planted faults. `cargo xtask test runner` checks that each fails, for the reason above it.

signal never


# Fails with: check failed (the message)
func test_false_check():
	check(false, "the message")


# Fails with: expected 1, got "1"
func test_unequal_types():
	equal("1", 1)


# Fails with: expected [1, 2], got [1, 3]
func test_unequal_arrays():
	equal([1, 3], [1, 2])


# Fails with: within 0.5
func test_distant_vectors():
	near(Vector3.ZERO, Vector3.UP, 0.5)


# Fails with: got nan
func test_nan():
	near(NAN, 0.0, INF)


# Fails with: check failed
func test_failure_after_waiting():
	check(true)
	await frames(2)
	check(false)


# Fails with: asserted nothing
func test_no_assertion():
	await frames(1)


# Fails with: missing error: "absent"
func test_missing_error():
	expect_error("absent")


# Fails with: missing warning: "planted"
func test_error_in_place_of_a_warning():
	expect_warning("planted")
	push_error("planted")


# Fails with: unexpected error: planted
func test_unexpected_error():
	check(true)
	push_error("planted")


# Fails with: unexpected warning: planted
func test_unexpected_warning():
	check(true)
	push_warning("planted")


# Fails with: unexpected error: planted
func test_error_announced_too_late():
	push_error("planted")
	expect_error("planted")


# Fails with: unexpected error: planted
func test_error_during_teardown():
	check(true)
	tree_exiting.connect(func(): push_error("planted"))


# Fails with: orphan node
func test_orphan():
	check(Node.new() != null)


# Fails with: Nonexistent function 'missing'
func test_script_error():
	check(true)
	get_parent().missing()


# Fails with: Nonexistent function 'missing'
func test_script_error_after_waiting():
	check(true)
	await frames(1)
	get_parent().missing()


# Fails with: still waiting
func test_endless_wait():
	check(true)
	await never
