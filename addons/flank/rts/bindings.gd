extends RefCounted
## The input actions of the RTS. Those that the Input Map has are left as they are.

const Tactics := preload("../tactics/bindings.gd")
const KEYS: Dictionary[StringName, Key] = {
	&"flank_attack_move": KEY_F,
	&"flank_patrol": KEY_R,
	&"flank_stop": KEY_X,
	&"flank_hold": KEY_C,
	&"flank_select_army": KEY_TAB,
	&"flank_idle_worker": KEY_SPACE,
	&"flank_product_1": KEY_T,
	&"flank_product_2": KEY_G,
	&"flank_product_3": KEY_B,
	&"flank_product_4": KEY_V,
	&"flank_product_5": KEY_Y,
	&"flank_product_6": KEY_H,
	&"flank_product_7": KEY_N,
}


static func install() -> void:
	Tactics.install_pointing()
	Tactics.add_press(&"flank_pause")
	for action in KEYS:
		var key := InputEventKey.new()
		key.physical_keycode = KEYS[action]
		Tactics.add(action, [key])
