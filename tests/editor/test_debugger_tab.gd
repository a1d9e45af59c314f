@tool
extends "editor_case.gd"

const TAB := preload("res://addons/flank/editor/debugger/tab.tscn")
const PATHS := ["/root/Level/Player", "/root/Level/Guard", "/root/Level/[b]Boss[/b]"]
const DETAILS := {
	"tick": 90,
	"key": "Player",
	"attributes": [["health", 62.5, 100.0], ["armor", 5.0, 1e9]],
	"slots": [["dash.direction", Vector3(0.6, -1e-8, -0.8)], ["armed", true]],
	"tags": ["state.burning"],
	"effects": [["burning", 2.5], ["cursed", 0.0]],
	"cooldowns": [["dash", 0.5]],
	"refusals": [[10, "jump", "airborne"], [80, "dash", "cooldown"]],
}

var tab: Control


func test_the_debugger_has_the_tab():
	equal(controls(get_tree().root, "debugger/tab.gd").map(func(it): return it.name), ["Flank"])


func test_a_report_fills_every_section_and_the_next_replaces_it():
	_open()
	tab.show_report(PATHS, DETAILS)
	equal(_rows("Attributes"), [["health", "62.5 / 100"], ["armor", "5"]])
	equal(_rows("Slots"), [["dash.direction", "0.6, 0, -0.8"], ["armed", "true"]])
	equal(_rows("Tags"), [["state.burning", ""]])
	equal(_rows("Effects"), [["burning", "2.5 s"], ["cursed", "until removed"]])
	equal(_rows("Cooldowns"), [["dash", "0.5 s"]])
	equal(_rows("Refusals"), [["dash: cooldown", "tick 80"], ["jump: airborne", "tick 10"]])

	tab.show_report(PATHS.slice(1), {})
	equal(_rows("Effects"), [])
	equal(tab.get_node("%Status").text, "/root/Level/Player is not in the game.")


func test_a_directors_pace_is_plotted_and_a_load_takes_its_future_away():
	_open()
	check(not tab.plot.visible)
	for seconds in [1.0, 2.0, 3.0, 1.5]:
		tab.plot.add_samples([["Director", seconds, 1, {"Player": seconds / 4.0}]])
		await settle()
	equal(tab.plot.history["Director"], [[1.0, 1, {"Player": 0.25}], [1.5, 1, {"Player": 0.375}]])
	tab.plot.add_samples([])
	check(not tab.plot.visible)


func test_the_filter_narrows_the_list_and_a_click_asks_for_that_actor():
	_open()
	tab.show_report(PATHS, {})
	var polls := record(tab.polled)
	var actors: ItemList = tab.get_node("%Actors")
	equal(actors.item_count, 3)
	tab.get_node("%Filter").text = "boss"
	tab.get_node("%Filter").text_changed.emit("boss")
	equal([actors.item_count, actors.get_item_text(0)], [1, "Level/[b]Boss[/b]"])
	actors.item_selected.emit(0)
	equal(polls, [PATHS[2]])


func test_it_polls_only_while_it_is_visible_and_the_game_runs():
	_open()
	var polls := record(tab.polled)
	for step in [[tab.hide, false], [tab.show, true], [tab.stop, false], [tab.start, true]]:
		step[0].call()
		polls.clear()
		await get_tree().create_timer(0.6).timeout
		equal(not polls.is_empty(), step[1], step[0].get_method())


func _open() -> void:
	tab = TAB.instantiate()
	add_child(tab)
	tab.start()


func _rows(title: String) -> Array:
	for table in tab.find_children("*", "Tree"):
		for section in table.get_root().get_children():
			if section.get_text(0) == title:
				return section.get_children().map(func(it): return [it.get_text(0), it.get_text(1)])
	return [null]
