// A baked map as plain blocks. INSTANCE_CUSTOM.x is the terrain.
shader_type spatial;

const vec3 COLORS[3] = {vec3(0.36, 0.48, 0.28), vec3(0.42, 0.43, 0.46), vec3(0.59, 0.52, 0.39)};

varying flat vec3 color;

void vertex() {
	color = COLORS[int(INSTANCE_CUSTOM.x + 0.5)];
}

void fragment() {
	ALBEDO = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
}
