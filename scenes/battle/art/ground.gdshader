// Two colours in soft patches, which drift if it is water.
shader_type spatial;

uniform vec3 first : source_color;
uniform vec3 second : source_color;
uniform float drift = 0.0;
uniform sampler2D patches : filter_linear_mipmap, repeat_enable;

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	float wide = texture(patches, place / 61.0 + TIME * drift * 0.3).r;
	float fine = texture(patches, place / 7.0 - vec2(TIME * drift, 0.0)).r;
	ALBEDO = mix(first, second, smoothstep(0.2, 0.8, wide * 0.6 + fine * 0.4));
	ROUGHNESS = drift > 0.0 ? 0.35 : 1.0;
}
