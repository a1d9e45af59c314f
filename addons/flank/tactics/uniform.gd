extends FlankSpecialist
## Dresses the character beside it in this specialist's colour.

const Character := preload("../prefabs/character/character.gd")

@export var character: Character


func _ready() -> void:
	character.team_colors = [color]
