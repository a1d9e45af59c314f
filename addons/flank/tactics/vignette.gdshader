shader_type canvas_item;

void fragment() {
	COLOR.a *= smoothstep(0.2, 0.75, length(UV - 0.5));
}
