// Covers the screen, and darkens each pixel by the fog at its place in the world.
shader_type spatial;
render_mode unshaded, depth_test_disabled, depth_draw_never, cull_disabled, fog_disabled;

uniform sampler2D depth : hint_depth_texture, filter_nearest;
uniform sampler2D fog : filter_linear, repeat_disable;
uniform vec3 color : source_color = vec3(0.03, 0.04, 0.07);
uniform float unexplored = 0.86;
uniform float explored = 0.45;

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 1.0, 1.0);
}

void fragment() {
	vec3 screen = vec3(SCREEN_UV * 2.0 - 1.0, texture(depth, SCREEN_UV).x);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	screen.z = screen.z * 2.0 - 1.0;
#endif
	vec4 place = INV_VIEW_MATRIX * INV_PROJECTION_MATRIX * vec4(screen, 1.0);
	vec2 cell = place.xz / place.w;
	vec2 size = vec2(textureSize(fog, 0));
	float light = 0.0;
	for (int corner = 0; corner < 4; corner++) {
		light += texture(fog, (cell + vec2(float(corner & 1), float(corner >> 1)) * 1.4 - 0.7) / size).r * 0.25;
	}
	ALBEDO = color;
	ALPHA = light < 0.5 ? mix(unexplored, explored, light * 2.0) : explored * (2.0 - light * 2.0);
}
