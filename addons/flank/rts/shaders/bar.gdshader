// INSTANCE_CUSTOM has the share of health, and the bar's length.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, fog_disabled;

varying flat float health;

void vertex() {
	health = INSTANCE_CUSTOM.x;
	VERTEX = MODELVIEW_MATRIX[3].xyz + vec3(VERTEX.xy * vec2(INSTANCE_CUSTOM.y, 0.13), 0.5);
}

void fragment() {
	vec3 full = mix(vec3(1.0, 0.2, 0.1), vec3(0.3, 0.95, 0.3), smoothstep(0.2, 0.7, health));
	ALBEDO = UV.x < health ? full : vec3(0.05);
}
