# Fails with: needs to extend case.gd
extends Node


func test_never_runs():
	pass
