// A surface of water with crossing ripples. It is seen from above and from below.
shader_type spatial;
render_mode cull_disabled;

uniform vec4 color : source_color = vec4(0.08, 0.42, 0.58, 0.72);

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 slope = vec2(
		sin(place.x * 4.1 + place.y * 1.3 + TIME * 1.7) + sin(place.y * 6.7 - TIME * 2.3) * 0.5,
		sin(place.y * 3.7 - place.x * 1.9 + TIME * 1.3) + sin(place.x * 7.3 + TIME * 2.9) * 0.5);
	NORMAL = normalize(NORMAL + mat3(VIEW_MATRIX) * vec3(slope.x, 0.0, slope.y) * 0.07);
	ALBEDO = color.rgb + smoothstep(1.5, 2.8, slope.x + slope.y) * 0.15;
	ALPHA = color.a;
	ROUGHNESS = 0.08;
}
