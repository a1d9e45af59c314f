// The view through a scope: a dark surround and a reticle.
shader_type canvas_item;

uniform vec3 dot_color : source_color = vec3(1.0, 0.25, 0.1);

void fragment() {
	// In screen heights from the middle.
	vec2 p = abs(SCREEN_UV - 0.5) * vec2(SCREEN_PIXEL_SIZE.y / SCREEN_PIXEL_SIZE.x, 1.0);
	float radius = length(p);
	float across = min(p.x, p.y);
	float along = max(p.x, p.y);
	float pixel = SCREEN_PIXEL_SIZE.y;
	float line = step(across, along > 0.22 ? 0.004 : pixel * 0.75) * step(0.012, along);
	float tick = step(abs(fract(along * 25.0 + 0.5) - 0.5), pixel * 20.0) * step(across, 0.006) * step(0.02, along);
	float rim = smoothstep(0.36, 0.47, radius) * 0.45 + smoothstep(0.462, 0.47, radius);
	float centre = 1.0 - smoothstep(0.002, 0.0035, radius);
	COLOR = vec4(dot_color * centre, min(max(line, tick) * 0.85 + rim + centre, 1.0));
}
