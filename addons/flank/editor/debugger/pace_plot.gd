@tool
extends Control
## Plots each director's last three minutes: its pace as bands, and each player's stress as a line.

const SECONDS := 180.0
## Samples that are further apart are not joined, since the tab was hidden between them.
const GAP := 2.0
const PACES: Array[String] = ["Stopped", "Build up", "Peak", "Fade", "Rest"]
const BANDS: Array[Color] = [Color.GRAY, Color.ORANGE, Color.RED, Color.MEDIUM_PURPLE, Color.GREEN]
const LINES: Array[Color] = [Color.WHITE, Color.CYAN, Color.YELLOW, Color.HOT_PINK]

## For each director, its samples: the seconds, the pace, and each player's stress.
var history: Dictionary[String, Array] = {}


func clear() -> void:
	history.clear()
	hide()


## Each row has a director's name and one sample.
func add_samples(rows: Array) -> void:
	var latest: Dictionary[String, Array] = {}
	for row: Array in rows:
		var now: float = row[1]
		# After a load the clock goes back, and what lay ahead has never happened.
		var is_kept := func(it: Array) -> bool: return it[0] < now and it[0] >= now - SECONDS
		latest[row[0]] = history.get(row[0], []).filter(is_kept) + [row.slice(1)]
	history = latest
	visible = not history.is_empty()
	queue_redraw()


func _draw() -> void:
	var lane := Rect2(Vector2.ZERO, size / Vector2(1, maxi(history.size(), 1)))
	for director in history:
		_draw_director(director, history[director], lane)
		lane.position.y += lane.size.y


func _draw_director(director: String, samples: Array, lane: Rect2) -> void:
	var last: Array = samples[-1]
	var players: Array = last[2].keys()
	var spot := func(sample: Array, player: String) -> Vector2:
		var share := Vector2((last[0] - sample[0]) / SECONDS, sample[2].get(player, 0.0))
		return lane.end - share * lane.size
	draw_rect(lane, Color(0, 0, 0, 0.3))
	for index in range(1, samples.size()):
		var pair := samples.slice(index - 1, index + 1)
		if pair[1][0] - pair[0][0] > GAP:
			continue
		var band := Rect2(Vector2(spot.call(pair[0], "").x, lane.position.y), Vector2.ZERO)
		draw_rect(band.expand(spot.call(pair[1], "")), Color(BANDS[pair[0][1]], 0.25))
		for place in players.size():
			var ends := pair.map(spot.bind(players[place]))
			draw_line(ends[0], ends[1], LINES[place % LINES.size()], 2.0)
	var text := "%s: %s" % [director, PACES[last[1]]]
	for player: String in players:
		text += "    %s %.2f" % [player.left(16), last[2][player]]
	var font := get_theme_default_font()
	draw_string(font, lane.position + Vector2(6, font.get_ascent() + 2), text)
