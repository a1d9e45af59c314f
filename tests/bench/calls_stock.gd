extends "res://tests/bench/calls.gd"
## A `CharacterBody3D`, whose script has health and says when it is damaged.

var _bodies: Array[Body] = []


class Body:
	extends CharacterBody3D

	signal damaged(amount: float)
	signal died

	var health := HEALTH
	var armor := 0.0

	func apply_damage(amount: float) -> void:
		if health <= 0.0:
			return
		amount = maxf(amount - armor, 0.0)
		health -= amount
		damaged.emit(amount)
		if health <= 0.0:
			died.emit()


func _populate() -> void:
	for place in places:
		var body := Body.new()
		body.position = place
		add_child(body)
		_bodies.append(body)


func _read() -> void:
	for body in _bodies:
		sum += body.position


func _write() -> void:
	for body in _bodies:
		body.velocity = Vector3.ZERO


func _damage() -> void:
	for body in _bodies:
		body.apply_damage(DAMAGE)


func _counts() -> Dictionary:
	return {"health_left": _bodies[0].health}
