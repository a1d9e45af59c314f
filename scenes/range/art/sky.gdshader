// A late afternoon with thin cloud. It does not move, so its reflections are drawn only once.
shader_type sky;

uniform vec3 zenith : source_color = vec3(0.2, 0.42, 0.76);
uniform vec3 horizon : source_color = vec3(0.78, 0.84, 0.88);
uniform sampler2D clouds : repeat_enable, filter_linear;

void sky() {
	float height = max(EYEDIR.y, 0.0);
	float sun = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	vec3 color = mix(horizon, zenith, pow(height, 0.55));
	float cover = texture(clouds, EYEDIR.xz / (height + 0.22) * 0.2).r;
	cover = smoothstep(0.52, 0.8, cover) * smoothstep(0.02, 0.2, height);
	color = mix(color, vec3(1.0, 0.97, 0.93), cover * 0.85);
	color += LIGHT0_COLOR * (pow(sun, 12.0) * 0.18 + smoothstep(0.9992, 0.9997, sun));
	COLOR = mix(color, horizon * 0.55, smoothstep(0.0, -0.2, EYEDIR.y));
}
