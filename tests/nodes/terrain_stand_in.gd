class_name Terrain3D
extends Node3D
## As much of the terrain addon Terrain3D as its documentation promises and Flank reads.

var data := Data.new()
var collision_layer := 1
var collision_mode := 1
var vertex_spacing := 1.0


class Region:
	var location: Vector2i
	var region_size := 64
	var vertex_spacing := 1.0
	var height_map := Image.create_empty(64, 64, false, Image.FORMAT_RF)
	var control_map := Image.create_empty(64, 64, false, Image.FORMAT_RF)

	func punch(at: Vector2i):
		var bits := PackedInt32Array([1 << 2]).to_byte_array()
		var dot := Image.create_from_data(1, 1, false, Image.FORMAT_RF, bits)
		control_map.blit_rect(dot, Rect2i(0, 0, 1, 1), at)


class Data:
	signal maps_edited(edited_area: AABB)
	signal height_maps_changed
	signal region_map_changed

	var regions: Array[Region] = []

	func get_regions_active() -> Array[Region]:
		return regions


func add_region(location: Vector2i, height: float) -> Region:
	var region := Region.new()
	region.location = location
	region.vertex_spacing = vertex_spacing
	region.height_map.fill(Color(height, 0, 0))
	data.regions.append(region)
	data.region_map_changed.emit()
	return region
