// Dresses and animates person.obj for a FlankCrowd. A vertex's red is its paint and its green its limb.
shader_type spatial;

const int HEAD = 1;
const int ARM = 2;
const int FOREARM = 3;
const int THIGH = 4;
const int SHIN = 5;
const int SKIRT = 6;
const int LOCKS = 7;
const int SUIT = 8;
const int GLASS = 7;

const int WALKING = 1;
const int SITTING = 2;
const int TALKING = 3;
const int CUSTOM = 4;
const int FLEEING = 5;
const int COWERING = 6;
const int ASLEEP = 7;
const int DEAD = 9;

varying flat vec3 paint;

vec3 hue(float turn) {
	return clamp(abs(fract(turn + vec3(0.0, 0.667, 0.333)) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
}

// Swings what hangs below a height forward.
void swing(inout vec3 point, inout vec3 normal, float height, float angle) {
	mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
	point.yz = turn * (point.yz - vec2(height, 0.0)) + vec2(height, 0.0);
	normal.yz = turn * normal.yz;
}

void vertex() {
	int colour = int(round(COLOR.r * 10.0));
	int limb = int(round(COLOR.g * 10.0));
	int activity = int(round(INSTANCE_CUSTOM.x));
	float own = INSTANCE_CUSTOM.y;
	bool gown = fract(own * 7.0) < 0.5;
	float side = sign(VERTEX.x);
	float time = TIME + own * 40.0;

	vec3 skin = mix(vec3(0.9, 0.68, 0.54), vec3(0.36, 0.22, 0.14), fract(own * 13.0));
	vec3 hair = mix(vec3(0.08, 0.06, 0.05), vec3(0.75, 0.58, 0.3), pow(fract(own * 29.0), 2.0));
	vec3 coat = gown ? hue(own * 3.0) * 0.55 + 0.15 : hue(own * 5.0) * 0.08 + 0.13;
	vec3 paints[8] = {
		skin, hair, coat, gown ? skin : coat, vec3(0.08), vec3(0.95), gown ? skin : coat, vec3(1.0, 0.9, 0.55)
	};
	paint = paints[colour];
	#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	paint = pow(paint, vec3(2.2));
	#endif

	// The angles of the shoulder, the elbow, the hip and the knee.
	vec4 joints = vec4(0.03 * sin(time), side > 0.0 ? 1.35 : 0.15, 0.0, 0.0);
	float drop = 0.0;
	float lean = 0.0;
	if (activity == WALKING || activity == FLEEING) {
		float effort = activity == WALKING ? 0.36 : 0.8;
		float phase = time * (activity == WALKING ? 6.0 : 11.0);
		float stride = sin(phase) * side * effort;
		joints.x = activity == WALKING ? -stride * 0.6 : 2.3 - stride * 0.4;
		joints.zw = vec2(stride, -1.7 * effort * max(cos(phase) * side, 0.0));
		drop = effort * 0.08 * abs(sin(phase));
	} else if (activity == SITTING) {
		joints.zw = vec2(1.5, -1.5);
		drop = 0.4;
	} else if (activity == TALKING && side < 0.0) {
		joints.xy += vec2(0.4, 1.1 + 0.4 * sin(time * 5.0)) * smoothstep(-0.2, 0.3, sin(time * 0.8));
	} else if (activity == CUSTOM) {
		float beat = sin(TIME * 3.93 + step(0.5, own) * PI);
		joints = vec4(1.0 + 0.5 * beat * side, 1.0, 0.25 + 0.25 * beat * side, -0.5);
		drop = 0.03 + 0.04 * abs(beat);
	} else if (activity == COWERING) {
		joints = vec4(2.0, 1.9, 1.7, -2.4);
		drop = 0.55;
		lean = -0.7;
	}

	if (limb == FOREARM) { swing(VERTEX, NORMAL, 1.15, joints.y); }
	if (limb == ARM || limb == FOREARM) { swing(VERTEX, NORMAL, 1.41, joints.x); }
	if (limb == SHIN) { swing(VERTEX, NORMAL, 0.48, joints.w); }
	if (limb == THIGH || limb == SHIN) {
		swing(VERTEX, NORMAL, 0.88, joints.z);
	} else if (limb == SKIRT) {
		VERTEX.z -= max(0.88 - VERTEX.y, 0.0) * joints.z * 0.45;
		VERTEX.y = max(VERTEX.y, drop + 0.05);
	} else {
		if (limb == HEAD || limb == LOCKS) { swing(VERTEX, NORMAL, 1.5, 0.07 * sin(time * 1.7)); }
		swing(VERTEX, NORMAL, 0.9, lean);
	}
	VERTEX.y -= drop;
	if (activity == CUSTOM) { VERTEX.x += VERTEX.y * 0.08 * sin(TIME * 3.93); }
	if (activity == ASLEEP || activity == DEAD) { swing(VERTEX, NORMAL, 0.13, 1.57); }

	bool is_worn = gown ? limb != SUIT : limb != SKIRT && limb != LOCKS;
	bool is_dropped = colour == GLASS && activity >= CUSTOM;
	VERTEX *= is_worn && !is_dropped ? (gown ? 0.93 : 0.99) + 0.07 * fract(own * 17.0) : 0.0;
}

void fragment() {
	ALBEDO = paint;
	ROUGHNESS = 0.8;
}
