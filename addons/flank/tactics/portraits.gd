extends HBoxContainer
## A button for each who takes orders, with their health and their queue.

const Selection := preload("selection.gd")
const Specialists := preload("specialists.gd")
const CARD := Vector2(84.0, 104.0)

@export var party: FlankParty
@export var selection: Selection

var _shown: Array[FlankActor] = []


func _process(_delta: float) -> void:
	var commanded := party.get_commanded()
	var everyone := party.get_members()
	everyone.append_array(
		commanded.filter(func(one: FlankActor) -> bool: return one not in everyone)
	)
	if everyone != _shown:
		_shown = everyone
		for card in get_children():
			card.free()
		everyone.map(_add_card)
	for i in everyone.size():
		var card: Button = get_child(i)
		card.disabled = everyone[i] not in commanded
		card.modulate = Color(0.5, 0.5, 0.5, 0.7) if card.disabled else Color.WHITE
		card.queue_redraw()


func _add_card(actor: FlankActor) -> void:
	var card := Button.new()
	card.custom_minimum_size = CARD
	card.focus_mode = FOCUS_NONE
	card.pressed.connect(func() -> void: selection.choose([actor]))
	card.draw.connect(_draw_card.bind(card, actor))
	add_child(card)


func _draw_card(card: Button, actor: Variant) -> void:
	if not is_instance_valid(actor):
		return
	var color := Specialists.color(actor)
	var skills: FlankSpecialist = Specialists.part(actor, "FlankSpecialist")
	var frame := Rect2(4.0, 4.0, CARD.x - 8.0, CARD.x - 8.0)
	var font := get_theme_default_font()
	card.draw_rect(frame, color.darkened(0.55))
	if skills != null and skills.portrait != null:
		card.draw_texture_rect(skills.portrait, frame, false)
	var health: float = actor.health / actor.max_health
	card.draw_rect(Rect2(4.0, frame.end.y, frame.size.x * health, 4.0), color)
	card.draw_string(
		font,
		Vector2(0.0, CARD.y - 6.0),
		Specialists.title(actor),
		HORIZONTAL_ALIGNMENT_CENTER,
		CARD.x,
		12
	)
	var number := party.get_commanded().find(actor) + 1
	if number > 0:
		card.draw_string(font, Vector2(8.0, 18.0), str(number), HORIZONTAL_ALIGNMENT_LEFT, -1, 13)
	var queue := party.get_orders().filter(
		func(order: FlankOrder) -> bool: return order.actor == actor
	)
	for i in queue.size():
		card.draw_circle(Vector2(CARD.x - 12.0, 12.0 + i * 11.0), 4.0, Color.WHITE)
	if actor in selection.actors():
		card.draw_rect(Rect2(Vector2.ONE, CARD - Vector2.ONE * 2.0), color, false, 3.0)
