// The last is nobody's.
uniform vec4 player_colors[9] : source_color;

vec3 player_color(vec4 custom) {
	return player_colors[int(custom.w + 0.5)].rgb;
}
