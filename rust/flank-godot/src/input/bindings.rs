//! The actions of the Input Map that a player uses, and their default keys and buttons.

use godot::classes::{
    Input, InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey,
    InputEventMouseButton, InputMap,
};
use godot::global::{JoyAxis, JoyButton, Key, MouseButton};
use godot::prelude::*;

#[derive(Clone, Copy)]
enum Binding {
    Key(Key),
    Mouse(MouseButton),
    Button(JoyButton),
    Axis(JoyAxis, f32),
}

macro_rules! actions {
    ($($action:ident $name:literal: $($kind:ident $arguments:tt)*;)+) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Action { $($action),+ }

        const DEFAULTS: &[(&str, &[Binding])] = &[$(($name, &[$(Binding::$kind $arguments),*])),+];
    };
}

actions! {
    Forward "flank_forward": Key(Key::W) Axis(JoyAxis::LEFT_Y, -1.0);
    Back "flank_back": Key(Key::S) Axis(JoyAxis::LEFT_Y, 1.0);
    Left "flank_left": Key(Key::A) Axis(JoyAxis::LEFT_X, -1.0);
    Right "flank_right": Key(Key::D) Axis(JoyAxis::LEFT_X, 1.0);
    LookUp "flank_look_up": Axis(JoyAxis::RIGHT_Y, -1.0);
    LookDown "flank_look_down": Axis(JoyAxis::RIGHT_Y, 1.0);
    LookLeft "flank_look_left": Axis(JoyAxis::RIGHT_X, -1.0);
    LookRight "flank_look_right": Axis(JoyAxis::RIGHT_X, 1.0);
    Jump "flank_jump": Key(Key::SPACE) Button(JoyButton::A);
    Sprint "flank_sprint": Key(Key::SHIFT) Button(JoyButton::LEFT_STICK);
    Walk "flank_walk": Key(Key::ALT);
    Crouch "flank_crouch": Key(Key::C) Button(JoyButton::B);
    Prone "flank_prone": Key(Key::Z) Button(JoyButton::DPAD_DOWN);
    Fire "flank_fire": Mouse(MouseButton::LEFT) Axis(JoyAxis::TRIGGER_RIGHT, 1.0);
    Aim "flank_aim": Mouse(MouseButton::RIGHT) Axis(JoyAxis::TRIGGER_LEFT, 1.0);
    Reload "flank_reload": Key(Key::R) Button(JoyButton::X);
    FireMode "flank_fire_mode": Key(Key::B) Button(JoyButton::DPAD_UP);
    Cover "flank_cover": Key(Key::F) Button(JoyButton::RIGHT_STICK);
    LeanLeft "flank_lean_left": Key(Key::Q) Button(JoyButton::LEFT_SHOULDER);
    LeanRight "flank_lean_right": Key(Key::E) Button(JoyButton::RIGHT_SHOULDER);
    NextWeapon "flank_next_weapon": Mouse(MouseButton::WHEEL_DOWN) Button(JoyButton::Y);
    PreviousWeapon "flank_previous_weapon": Mouse(MouseButton::WHEEL_UP);
    Weapon1 "flank_weapon_1": Key(Key::KEY_1);
    Weapon2 "flank_weapon_2": Key(Key::KEY_2);
    Weapon3 "flank_weapon_3": Key(Key::KEY_3);
    Weapon4 "flank_weapon_4": Key(Key::KEY_4);
    Strike "flank_strike": Mouse(MouseButton::MIDDLE) Key(Key::I) Button(JoyButton::TOUCHPAD);
    Interact "flank_interact": Key(Key::X) Button(JoyButton::X);
}

pub const COUNT: usize = DEFAULTS.len();

/// The names of the actions, in the order of [`Action`].
pub fn names() -> [StringName; COUNT] {
    std::array::from_fn(|action| DEFAULTS[action].0.into())
}

/// Adds the actions that the project does not define.
pub fn add_missing() {
    let mut map = InputMap::singleton();
    for (name, bindings) in DEFAULTS {
        if !map.has_action(*name) {
            map.add_action(*name);
            bindings
                .iter()
                .for_each(|binding| map.action_add_event(*name, &binding.event()));
        }
    }
}

impl Binding {
    fn event(self) -> Gd<InputEvent> {
        fn new<T: godot::obj::NewGd + Inherits<InputEvent>>(
            fill: impl FnOnce(&mut Gd<T>),
        ) -> Gd<InputEvent> {
            let mut event = T::new_gd();
            fill(&mut event);
            let mut event = event.upcast();
            event.set_device(-1);
            event
        }
        match self {
            Self::Key(key) => new::<InputEventKey>(|event| event.set_physical_keycode(key)),
            Self::Mouse(button) => {
                new::<InputEventMouseButton>(|event| event.set_button_index(button))
            }
            Self::Button(button) => {
                new::<InputEventJoypadButton>(|event| event.set_button_index(button))
            }
            Self::Axis(axis, sign) => new::<InputEventJoypadMotion>(|event| {
                event.set_axis(axis);
                event.set_axis_value(sign);
            }),
        }
    }
}

/// The devices that a player uses.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Devices {
    #[default]
    All,
    KeyboardAndMouse,
    Gamepad,
}

/// How far an action is pressed on these devices, from 0 to 1, before any dead zone.
pub fn strength(action: &StringName, devices: Devices, gamepad: i32) -> f32 {
    let input = Input::singleton();
    let mut map = InputMap::singleton();
    if !map.has_action(action) {
        return 0.0;
    }
    if devices == Devices::All {
        return input.get_action_raw_strength(action);
    }
    // Godot's own state of an action does not say which device set it.
    let of_binding = |event: Gd<InputEvent>| {
        let (strength, is_gamepad) = match_class! { event,
            key @ InputEventKey => (f32::from(input.is_physical_key_pressed(key.get_physical_keycode()) || input.is_key_pressed(key.get_keycode())), false),
            mouse @ InputEventMouseButton => (f32::from(input.is_mouse_button_pressed(mouse.get_button_index())), false),
            button @ InputEventJoypadButton => (f32::from(input.is_joy_button_pressed(gamepad, button.get_button_index())), true),
            axis @ InputEventJoypadMotion => (input.get_joy_axis(gamepad, axis.get_axis()) * axis.get_axis_value().signum(), true),
            _ => (0.0, false),
        };
        if is_gamepad == (devices == Devices::Gamepad) {
            strength
        } else {
            0.0
        }
    };
    map.action_get_events(action)
        .iter_shared()
        .map(of_binding)
        .fold(0.0, f32::max)
}
