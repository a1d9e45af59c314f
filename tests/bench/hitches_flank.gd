extends "res://tests/bench/bench.gd"
## Flank's worst physics frame in the two seconds after each of some large events, in a running
## game.

const Parts := preload("res://tests/bench/parts.gd")
const Movement := preload("res://tests/bench/movement.gd")
const SETTLING := 150

var _stage: Node3D
var _world: FlankWorld
var _frame_start := 0
var _worst := 0.0
var _results := {}


func _draw_load() -> void:
	level = null
	tick = 0
	ticks = 0


func _populate() -> void:
	var tail := Movement.Tail.new()
	tail.process_physics_priority = 1 << 30
	tail.reached.connect(
		func() -> void: _worst = maxf(_worst, (Time.get_ticks_usec() - _frame_start) / 1000.0)
	)
	add_child(tail)
	await _measure("terrain_edit_ms", _terrain)
	await _measure("grid_cell_ms", _grid)
	await _measure("added_bodies_ms", _bodies)
	await _measure("alarm_ms", _alarm)
	await _measure("autosave_ms", _autosave)
	await _measure("keyframe_ms", _keyframe)
	_results.worst_frame_ms = _results.values().max()
	_finish()


func _physics_process(_delta: float) -> void:
	_frame_start = Time.get_ticks_usec()


func _step() -> void:
	pass


func _counts() -> Dictionary:
	return _results


## `build` makes a level, and returns the event.
func _measure(key: String, build: Callable) -> void:
	_stage = Node3D.new()
	_world = FlankWorld.new()
	_stage.add_child(_world)
	var event: Callable = build.call()
	add_child(_stage)
	await _world.level_ready
	await _run()
	_worst = 0.0
	event.call()
	await _run()
	_results[key] = _worst
	_stage.free()


func _run() -> void:
	for i in SETTLING:
		await get_tree().process_frame


## A crater of 10 m in 1,025 x 1,025 heights.
func _terrain() -> Callable:
	var heights := Parts.hills(1025, 40.0)
	var map := Parts.terrain(_stage, 1025, heights)
	return func() -> void:
		for i in 100:
			heights[(500 + floori(i / 10.0)) * 1025 + 500 + i % 10] -= 2.0
		map.map_data = heights


func _grid() -> Callable:
	var map := Parts.grid(_stage, 100_000)
	return func() -> void: map.set_cell_item(Vector3i(50, -1, 50), GridMap.INVALID_CELL_ITEM)


func _bodies() -> Callable:
	var add := func(count: int) -> void:
		for i in count:
			Parts.box(_stage, Vector3.ONE, Parts.scattered(rng, 20_000, 20.0))
	add.call(20_000)
	return add.bind(500)


## Twenty guards on 600 x 600 m with 3,000 walls hear of trouble in a yard that is shut.
func _alarm() -> Callable:
	Parts.box(_stage, Vector3(600, 1, 600), Transform3D(Basis.IDENTITY, Vector3.DOWN * 0.5))
	for i in 3000:
		Parts.box(_stage, Vector3(8, 6, 0.3), Parts.scattered(rng, 3000, 120.0))
	for i in 4:
		var side := Transform3D(Basis(Vector3.UP, i * PI / 2.0), Vector3.ZERO)
		Parts.box(_stage, Vector3(41, 6, 1), side.translated_local(Vector3.BACK * 20.0))
	for i in 20:
		_guard(Vector3.BACK.rotated(Vector3.UP, i) * (40.0 + i * 12.0))
	return _world.raise_alarm.bind(1, Vector3.ZERO)


## Four hundred guards stand about, and are saved once in the time that is measured.
func _autosave() -> Callable:
	Parts.box(_stage, Vector3(400, 1, 400), Transform3D(Basis.IDENTITY, Vector3.DOWN * 0.5))
	for i in 400:
		var actor := _guard(Parts.scattered(rng, 400, 300.0).origin)
		actor.add_child(FlankWeapon.new())
	var saves := FlankSaves.new()
	saves.folder = "user://bench"
	saves.level_name = "autosave"
	saves.autosave_seconds = 0.0
	_stage.add_child(saves)
	return func() -> void: saves.autosave_seconds = SETTLING * DT * 1.2


## Twelve guards are recorded on 1,025 x 1,025 heights. The time that is measured has a keyframe.
func _keyframe() -> Callable:
	Parts.terrain(_stage, 1025, Parts.hills(1025, 40.0))
	for i in 12:
		_guard(Parts.scattered(rng, 12, 300.0).origin + Vector3.UP * 30.0)
	var replay := FlankReplay.new()
	_stage.add_child(replay)
	_world.level_ready.connect(func() -> void: replay.start_recording())
	# Keyframes are 300 ticks apart.
	return _world.step.bind(SETTLING >> 1)


func _guard(place: Vector3) -> FlankActor:
	var guard := FlankGuard.new()
	guard.holds_post = true
	var actor := FlankActor.new()
	actor.team = 1
	actor.position = place
	for part: Node in [FlankMotor.new(), FlankPerception.new(), guard]:
		actor.add_child(part)
	_stage.add_child(actor)
	return actor
