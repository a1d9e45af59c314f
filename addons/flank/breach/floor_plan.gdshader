shader_type canvas_item;

// In the order of FlankMission's TILE_ constants.
const vec4 COLORS[7] = {
	vec4(0.03, 0.05, 0.08, 1.0), vec4(0.08, 0.14, 0.22, 1.0), vec4(0.36, 0.44, 0.54, 1.0),
	vec4(0.86, 0.76, 0.56, 1.0), vec4(0.82, 0.88, 0.95, 1.0), vec4(0.25, 0.82, 0.45, 1.0),
	vec4(0.85, 0.35, 0.95, 1.0)
};

void fragment() {
	COLOR = COLORS[min(int(texture(TEXTURE, UV).r * 255.0 + 0.5), 6)];
}
