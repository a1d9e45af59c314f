extends CanvasLayer
## Gives each of the people at this machine a view, with a spectator's camera and a HUD.
##
## With two to four it splits the window. The first has the keyboard and the mouse, unless there
## is a gamepad for everyone. The render layers 13 to 20 keep each one's weapon out of the others'
## views, and their body out of their own.

const Needs := preload("needs.gd")
const Screen := preload("screen.gd")

const BODY_LAYER := 12
const VIEW_LAYER := 16

@export var game: FlankMatch
@export var world: FlankWorld
## While this records, a player is shown each of their deaths again.
@export var replay: FlankReplay
## Has a Spectator and a MatchHud.
@export var view_scene: PackedScene
## See the minimap's area.
@export var map_area := Rect2(-50, -50, 100, 100)

## In the order of the players.
var views: Array[Node] = []

var _screens: Array[Screen] = []


func _ready() -> void:
	if not Needs.check(self, [&"game", &"world"]):
		return
	get_tree().node_added.connect(_on_node_added)
	split(game.local_players)


## Call it while there is no match. It sets the match's `local_players` and `screens`.
func split(count: int) -> void:
	for old: Node in _screens if _screens else views:
		remove_child(old)
		old.queue_free()
	views.clear()
	_screens.clear()
	game.local_players = count
	var paths: Array[NodePath] = []
	for seat in maxi(count, 1):
		var parent: Node = self if count <= 1 else _add_screen(seat, count)
		views.append(_make_view(seat))
		parent.add_child(views[seat])
		if count > 1:
			paths.append(game.get_path_to(parent))
	game.screens = paths
	get_viewport().disable_3d = count > 1


func _exit_tree() -> void:
	get_viewport().disable_3d = false


func _make_view(seat: int) -> Node:
	var view := view_scene.instantiate()
	for part in view.get_children():
		part.set(&"game", game)
		part.set(&"world", world)
		part.set(&"replay", replay)
		part.set(&"seat", seat)
	view.get_node("MatchHud/%Minimap").set(&"area", map_area)
	return view


func _add_screen(seat: int, count: int) -> SubViewport:
	var pads := Input.get_connected_joypads()
	var place := seat if pads.size() >= count else seat - 1
	var screen := Screen.new()
	screen.gamepad = pads[place] if place >= 0 and place < pads.size() else place
	screen.stretch = true
	var share := Rect2(0.5 * (seat % 2), 0.5 * (seat >> 1), 0.5, 0.5)
	if count == 2:
		share = Rect2(0.0, 0.5 * seat, 1.0, 0.5)
	elif count == 3 and seat == 2:
		share.size.x = 1.0
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		var corner := share.position if side < SIDE_RIGHT else share.end
		screen.set_anchor(side, corner[side % 2], true)
	var viewport := SubViewport.new()
	viewport.audio_listener_enable_3d = true
	viewport.size_2d_override_stretch = true
	# The HUD is laid out as on a screen that is this high.
	screen.resized.connect(
		func() -> void: viewport.size_2d_override = screen.size * 600.0 / maxf(screen.size.y, 1.0)
	)
	screen.add_child(viewport)
	add_child(screen)
	_screens.append(screen)
	return viewport


func _on_node_added(node: Node) -> void:
	for seat in _screens.size():
		if _screens[seat].is_ancestor_of(node):
			_fit(node, seat)


func _fit(node: Node, seat: int) -> void:
	var gamepad := _screens[seat].gamepad
	var input := node as FlankPlayerInput
	if input != null:
		input.gamepad = maxi(gamepad, 0)
		input.devices = (
			FlankPlayerInput.DEVICES_KEYBOARD_AND_MOUSE
			if gamepad < 0
			else FlankPlayerInput.DEVICES_GAMEPAD
		)
	elif &"shares_screen" in node:
		node.set(&"shares_screen", true)
	elif node is Camera3D:
		var mask := (1 << VIEW_LAYER) - 1
		if node.get_parent() is FlankActor and node.name == &"Camera":
			mask = mask & ~(1 << BODY_LAYER + seat) | 1 << VIEW_LAYER + seat
		(node as Camera3D).cull_mask = mask
	elif node is GeometryInstance3D and node.find_parent("ViewModel") != null:
		(node as GeometryInstance3D).layers = 1 << VIEW_LAYER + seat
	elif node is GeometryInstance3D and node.find_parent("Character") != null:
		(node as GeometryInstance3D).layers = 1 << BODY_LAYER + seat
