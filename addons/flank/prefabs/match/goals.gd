extends Node3D
## Draws the goals of a match in the level, and lights the torches at night.

const Needs := preload("needs.gd")
const Options := preload("../../menus/options.gd")
const Speaker := preload("../../sounds/speaker.gd")

const MODELS: Dictionary[int, StringName] = {
	FlankSite.KIND_POINT: &"Flag",
	FlankSite.KIND_EXIT: &"Flag",
	FlankSite.KIND_TERMINAL: &"Terminal",
	FlankSite.KIND_TAG: &"Tag",
	FlankSite.KIND_SUPPLY: &"Crate",
}
const RINGLESS: Array[int] = [FlankSite.KIND_TAG, FlankSite.KIND_SUPPLY, FlankSite.KIND_HOSTAGE]

@export var game: FlankMatch
## Has a Ring, and a child for each model. What is named Paint takes the colour of the owner.
@export var goal_scene: PackedScene

var _shown: Dictionary[int, Node3D] = {}
var _until_beep := 0.0
var _was_night := false


func _ready() -> void:
	Needs.check(self, [&"game"])


func _process(delta: float) -> void:
	var gone := _shown.keys()
	for goal in game.get_goals():
		gone.erase(goal.id)
		if goal.id not in _shown:
			_shown[goal.id] = _make()
		_pose(_shown[goal.id], goal, delta)
	for id: int in gone:
		_shown[id].queue_free()
		_shown.erase(id)
	var is_night := game.active_ruleset != null and game.active_ruleset.is_night
	if is_night or _was_night:
		_light_torches(is_night)
	_was_night = is_night


func _light_torches(is_night: bool) -> void:
	for player in game.get_players():
		var fighter := player.actor.get_node_or_null("Fighter") if player.actor != null else null
		if fighter != null:
			var shines := is_night and player.actor.is_alive()
			fighter.call(&"light_torch", player.torch_range if shines else 0.0)


func _make() -> Node3D:
	var node: Node3D = goal_scene.instantiate()
	var paint: Material = (node.get_node("Ring") as MeshInstance3D).material_override.duplicate()
	for part: MeshInstance3D in node.find_children("Paint*") + [node.get_node("Ring")]:
		part.material_override = paint
	add_child(node)
	return node


func _pose(node: Node3D, goal: FlankGoal, delta: float) -> void:
	var ring: MeshInstance3D = node.get_node("Ring")
	var is_bomb := goal.kind == FlankSite.KIND_BOMB and goal.owning_team >= 0
	var model := &"Bomb" if is_bomb else MODELS.get(goal.kind, &"") as StringName
	node.global_position = goal.position
	node.visible = goal.is_active or goal.kind == FlankSite.KIND_TERMINAL
	for child: Node3D in node.get_children():
		child.visible = child.name == model
	ring.visible = goal.kind not in RINGLESS
	ring.scale = Vector3(goal.radius, 1.0, goal.radius).max(Vector3.ONE * 0.01)
	var color := Options.team_color(goal.owning_team)
	if goal.progress > 0.0 or goal.is_contested or is_bomb:
		var pulse := 0.5 + 0.5 * sin(Time.get_ticks_msec() * 0.008)
		color = color.lerp(Options.team_color(goal.claiming_team), pulse)
	(ring.material_override as StandardMaterial3D).albedo_color = color
	if model in [&"Tag", &"Flag"]:
		(node.get_node(String(model)) as Node3D).rotate_y(delta * (3.0 if model == &"Tag" else 0.6))
	_until_beep -= delta if is_bomb else 0.0
	if is_bomb and goal.is_active and _until_beep <= 0.0:
		_until_beep = clampf(game.seconds_left / 30.0, 0.15, 1.2)
		Speaker.play(node.get_node("Bomb/Beep"))
