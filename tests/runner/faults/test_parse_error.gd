# Fails with: Parse Error
extends "res://tests/runner/case.gd"


func test_never_runs():
	check(undeclared_name)
