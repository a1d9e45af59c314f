extends "part.gd"
## Who killed whom, and who came and went.

@export_range(1, 12) var lines := 5
@export_range(1, 30, 0.5, "suffix:s") var seconds := 6.0


func _ready() -> void:
	if game != null:
		game.player_killed.connect(_on_player_killed)
		game.player_joined.connect(_on_came_or_went.bind("joined"))
		game.player_left.connect(_on_came_or_went.bind("left"))
		on_jump(_clear)


func _clear() -> void:
	for row in %Rows.get_children():
		row.free()


func _add(first: FlankMatchPlayer, verb: String, second: FlankMatchPlayer) -> void:
	var row: Control = %Row.duplicate()
	(row.get_child(1) as Label).text = verb
	for side: Array in [[0, first], [2, second]]:
		var label: Label = row.get_child(side[0])
		var player: FlankMatchPlayer = side[1]
		label.text = Words.name_of(player)
		label.modulate = Options.team_color(player.team if player != null else -1)
	row.show()
	%Rows.add_child(row)
	row.create_tween().tween_callback(row.queue_free).set_delay(seconds)
	if %Rows.get_child_count() > lines:
		%Rows.get_child(0).free()


func _on_player_killed(event: FlankMatchEvent) -> void:
	var cause := Words.of(event.label)
	_add(event.other, "[%s]" % (tr("%s, headshot") % cause if event.what else cause), event.player)


func _on_came_or_went(event: FlankMatchEvent, what: String) -> void:
	if event.player != null and not is_viewer(event.player):
		_add(event.player, tr(what), null)
