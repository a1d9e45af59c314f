// INSTANCE_CUSTOM has the width of its line, its opacity, and 1 for a blast.
shader_type spatial;
render_mode unshaded, depth_draw_never;

#include "player.gdshaderinc"

varying flat vec4 color;
varying flat float width;

void vertex() {
	color = vec4(mix(player_color(INSTANCE_CUSTOM) * 0.6 + 0.4, vec3(1.0, 0.65, 0.2), INSTANCE_CUSTOM.z), INSTANCE_CUSTOM.y);
	width = INSTANCE_CUSTOM.x;
}

void fragment() {
	float radius = length(UV * 2.0 - 1.0);
	float edge = fwidth(radius);
	ALBEDO = color.rgb;
	ALPHA = color.a * smoothstep(-edge, 0.0, radius - 1.0 + width) * smoothstep(0.0, edge, 1.0 - radius);
}
