@abstract
extends Node
## Base of every case: runs the ticks, keeps the timings and prints the JSON line.

const Level := preload("res://tests/bench/level.gd")
const DT := 1.0 / 60.0
const WARM_UP := 60
const TICKS := 600

var n := 0
var variant := ""
## Negative during the warm-up.
var tick := -WARM_UP
var ticks := TICKS
var level: Level
var rng := RandomNumberGenerator.new()
## No tick counts while this is false, such as while a large level is prepared on another thread.
var is_ready := true

var _series: Dictionary[String, Array] = {}
var _last_frame := 0


func _ready() -> void:
	if level != null:
		level.add_colliders(self)
	_populate()


func _physics_process(_delta: float) -> void:
	if not is_ready:
		return
	if tick == ticks:
		_finish()
		return
	_step()
	tick += 1


func prepare(case: String, size: int, case_variant: String) -> void:
	name = case
	n = size
	variant = case_variant
	level = Level.new(variant.ends_with("mesh"), maxf(n / _size_of_one_level(), 1.0))
	rng.seed = 2
	_draw_load()


## The level and the load, for a side that runs without Godot.
func workload() -> Dictionary:
	var out := level.describe()
	out.scale = level.scale
	var vectors := _load_vectors()
	for key in vectors:
		out[key] = Array(vectors[key]).map(func(v: Vector3) -> Array: return [v.x, v.y, v.z])
	return out


func record(key: String, value: float) -> void:
	if tick >= 0:
		_series.get_or_add(key, []).append(value)


func record_ms(key: String, start_usec: int) -> void:
	record(key, (Time.get_ticks_usec() - start_usec) / 1000.0)


## Records the time since the last call.
func record_frame() -> void:
	record_ms("frame_ms", _last_frame)
	_last_frame = Time.get_ticks_usec()


## The N that fills the usual level. A larger N gets a larger level, so that the density is equal.
func _size_of_one_level() -> float:
	return INF


## What a side that runs without Godot needs beside the level.
func _load_vectors() -> Dictionary[String, PackedVector3Array]:
	return {}


## Draws what both sides share from `rng`.
@abstract func _draw_load() -> void

## Adds this side's nodes.
@abstract func _populate() -> void

@abstract func _step() -> void

## Counts that show that the case did its work. Like the timings, they leave out the warm-up.
@abstract func _counts() -> Dictionary


func _finish() -> void:
	var out := {"case": name, "n": n, "variant": variant, "ticks": ticks}
	out.build = "debug" if OS.is_debug_build() else "release"
	for key in _series:
		var values := _series[key]
		values.sort()
		out[key] = {
			"median": snappedf(values[values.size() >> 1], 0.001),
			"p95": snappedf(values[int(values.size() * 0.95)], 0.001),
		}
	out.merge(_counts())
	out.peak_rss_mb = _peak_rss_mb()
	print(JSON.stringify(out, "", false))
	set_physics_process(false)
	get_tree().quit()


## Null outside Linux.
static func _peak_rss_mb() -> Variant:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmHWM:"):
			return snappedf(line.to_int() / 1024.0, 0.1)
	return null
