@tool
extends EditorInspectorPlugin
## Puts a list to pick from under each property that holds tags, attributes or slots, and warns of
## near misses at the top.

const Picker := preload("picker.gd")
const ProjectResources := preload("project_resources.gd")
const Warnings := preload("warnings.gd")

## The extension's editor plugin, which knows the names.
var _names: Object
var _resources := ProjectResources.new()


func _init(names: Object) -> void:
	_names = names


func _can_handle(object: Object) -> bool:
	return (
		object is FlankAbility
		or object is FlankEffect
		or object is FlankModifier
		or object is FlankAttribute
		or object is FlankActor
	)


func _parse_begin(object: Object) -> void:
	_resources.keep_loaded()
	add_custom_control(Warnings.new(object, _names))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	if _names.call(&"holds_names", object, property):
		add_property_editor(property, Picker.new(_names), true, " ")
	return false
