extends CharacterBody3D
## An ordinary first-person controller.

@export var speed := 5.0
@export var jump_speed := 4.5
@export var radians_per_pixel := 0.002

@onready var _head: Node3D = $Head


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion != null and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		turn(-motion.screen_relative * radians_per_pixel)


func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed(&"jump"):
		velocity.y = jump_speed
	var input := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var direction := basis * Vector3(input.x, 0.0, input.y)
	velocity.x = direction.x * speed
	velocity.z = direction.z * speed
	move_and_slide()


func turn(by: Vector2) -> void:
	rotate_y(by.x)
	_head.rotation.x = clampf(_head.rotation.x + by.y, -1.5, 1.5)
