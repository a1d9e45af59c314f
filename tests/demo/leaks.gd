@warning_ignore_start("untyped_declaration")
extends SceneTree
## Loads, plays and frees each demo as often as the argument after `--` says.
##
## The first half of the rounds fills caches. In the second, no object may be left. Its memory is
## judged by the median of five stretches, since a leak shows in them all. Headless Godot itself has
## a table that doubles now and then, with every Control that there has been.

const Demos := preload("res://tests/runner/demos.gd")

const NAMES := ["objects", "orphans", "engine's KB", "process's KB"]
## The allocator gives memory back in its own time, so the process has more slack.
const SLACK := [0, 0, 8, 512]


func _initialize():
	var rounds := int(OS.get_cmdline_user_args()[0])
	for path in Demos.SCENES:
		var marks := []
		for turn in rounds:
			await Demos.open(self, path)
			await Demos.close(self)
			if turn + 1 in range(5, 11).map(func(tenth): return rounds * tenth / 10):
				marks.append(await _measure())
		var growth := range(NAMES.size()).map(_growth.bind(marks))
		print("leaks: %s grew by %s %s" % [path.get_file(), growth, NAMES])
		for at in NAMES.size():
			if growth[at] > SLACK[at]:
				push_error("%s leaves %d %s behind." % [path, growth[at], NAMES[at]])
	print("leaks: done")
	quit()


func _growth(at, marks):
	if SLACK[at] == 0:
		return marks[-1][at] - marks[0][at]
	var steps := range(5).map(func(step): return marks[step + 1][at] - marks[step][at])
	steps.sort()
	return steps[2]


func _measure():
	# Timers run out in game time, and the audio thread lets go of sounds in real time.
	await create_timer(15.0).timeout
	OS.delay_msec(300)
	await Demos.frames(self, 3)
	return [
		int(Performance.get_monitor(Performance.OBJECT_COUNT)),
		int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)),
		OS.get_static_memory_usage() >> 10,
		_resident_kilobytes(),
	]


## Rust's memory is not in Godot's count. Only Linux tells this.
func _resident_kilobytes():
	var status := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return 0 if status == null else int(status.get_line().get_slice(" ", 1)) * 4
