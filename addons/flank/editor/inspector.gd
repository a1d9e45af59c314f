@tool
extends EditorInspectorPlugin
## Puts the plots and Flank's buttons at the top of the inspector.

const AnchorButton := preload("anchor_button.gd")
const BakeButton := preload("bake_button.gd")
const FitButton := preload("fit_button.gd")
const MissionPanel := preload("mission_panel.gd")
const RecoilPlot := preload("recoil_plot.gd")
const TablePanel := preload("table_panel.gd")


func _can_handle(object: Object) -> bool:
	return (
		object is FlankRecoilCurve
		or object is FlankAnimator
		or object is FlankWeaponTable
		or object is FlankWorld
		or object is FlankMapBaker
		or object is FlankOperation
		or object is FlankCampaign
		or object is FlankCoverAnchor
	)


func _parse_begin(object: Object) -> void:
	if object is FlankRecoilCurve:
		var plot := RecoilPlot.new()
		plot.curve = object
		add_custom_control(plot)
	elif object is FlankWeaponTable:
		var panel := TablePanel.new()
		panel.table = object
		add_custom_control(panel)
	elif object is FlankAnimator:
		var button := FitButton.new()
		button.animator = object
		add_custom_control(button)
	elif object is FlankOperation or object is FlankCampaign:
		add_custom_control(MissionPanel.new(object is FlankCampaign))
	elif object is FlankMapBaker:
		var button := BakeButton.new()
		button.baker = object
		add_custom_control(button)
	else:
		add_custom_control(AnchorButton.new())
