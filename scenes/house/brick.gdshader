shader_type spatial;

uniform vec3 brick : source_color = vec3(0.6, 0.31, 0.23);
uniform vec3 mortar : source_color = vec3(0.68, 0.64, 0.58);

varying vec2 place;

void vertex() {
	place = vec2(VERTEX.x + VERTEX.z, VERTEX.y);
}

void fragment() {
	vec2 cell = place / vec2(0.34, 0.13);
	cell.x += 0.5 * floor(cell.y);
	vec2 edge = abs(fract(cell) - 0.5);
	vec2 blur = fwidth(place / vec2(0.34, 0.13));
	vec2 joint = smoothstep(vec2(0.47, 0.43) - blur, vec2(0.47, 0.43) + blur, edge);
	float shade = 0.85 + 0.25 * fract(sin(dot(floor(cell), vec2(17.3, 41.7))) * 953.1);
	ALBEDO = mix(brick * shade, mortar, max(joint.x, joint.y));
	ROUGHNESS = 0.95;
}
