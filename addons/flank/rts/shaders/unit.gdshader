// Vertex colours, with pure white as the player's. What is below the hips swings as it walks.
shader_type spatial;

#include "player.gdshaderinc"

const float HIPS = 0.55;

varying flat vec3 paint;
varying flat float flash;

void vertex() {
	float leg = sign(VERTEX.x) * (VERTEX.z > 0.25 ? -1.0 : 1.0);
	VERTEX.z += leg * INSTANCE_CUSTOM.x * max(HIPS - VERTEX.y, 0.0) * 0.6;
	VERTEX.z -= sin(INSTANCE_CUSTOM.y * PI) * min(VERTEX.y, 1.2) * 0.25;
	VERTEX.y += abs(INSTANCE_CUSTOM.x) * 0.05;
	vec3 own = OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2));
	paint = min(COLOR.r, min(COLOR.g, COLOR.b)) > 0.99 ? player_color(INSTANCE_CUSTOM) : own;
	flash = INSTANCE_CUSTOM.z;
}

void fragment() {
	ALBEDO = mix(paint, vec3(1.0, 0.9, 0.8), flash * 0.3);
	ROUGHNESS = 0.8;
}
