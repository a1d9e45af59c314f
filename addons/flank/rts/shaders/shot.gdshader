shader_type spatial;
render_mode unshaded;

#include "player.gdshaderinc"

varying flat vec3 color;

void vertex() {
	color = player_color(INSTANCE_CUSTOM) * 0.45 + 0.55;
}

void fragment() {
	ALBEDO = color;
}
