extends CanvasLayer
## A crosshair and an ammunition count for one weapon.

const Crosshair := preload("res://addons/flank/hud/crosshair.gd")

@export var weapon: FlankWeapon
@export var aim: FlankAimComponent

@onready var _crosshair: Crosshair = $Crosshair
@onready var _ammo: Label = $Ammo


func _process(_delta: float) -> void:
	_crosshair.spread_degrees = weapon.spread_degrees
	_crosshair.opacity = 1.0 - aim.view_alpha
	_ammo.text = "%d / %d" % [weapon.ammo, weapon.reserve]
