//! The node that drives an actor from the Input Map.

mod bindings;
mod controls;
mod stick;

use crate::enums::Choice;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flank::{Invalid, Validate, Vec2};
use godot::classes::input::MouseMode;
use godot::classes::{
    DisplayServer, Engine, Input, InputEvent, InputEventMouseButton, InputEventMouseMotion,
    InputMap,
};
use godot::prelude::*;

use crate::bridge::{Bridge, SimulatedActor};
use crate::convert::ToSim;
use crate::events::Handle;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::report;
use bindings::{COUNT, Devices};
use controls::Controls;

/// What a context calls the mouse's movement.
const MOUSE_LOOK: &str = "flank_look";

thread_local! {
    static PLAYERS: RefCell<Vec<Handle>> = RefCell::default();
}

struct Options {
    devices: Devices,
    gamepad: u32,
    mouse_sensitivity: f32,
    needs_capture: bool,
    invert_y: bool,
    controls_look: bool,
    stick_speed: f32,
    dead_zone: f32,
    response_curve: f32,
    aim_assist: f32,
    toggle_aim: bool,
    toggle_crouch: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            devices: Devices::All,
            gamepad: 0,
            mouse_sensitivity: 0.1,
            needs_capture: true,
            invert_y: false,
            controls_look: true,
            stick_speed: 200.0,
            dead_zone: 0.15,
            response_curve: 2.0,
            aim_assist: 0.5,
            toggle_aim: false,
            toggle_crouch: true,
        }
    }
}

impl Validate for Options {
    fn validate(&self) -> Result<(), Invalid> {
        let limits = [
            ("gamepad", self.gamepad as f32, 0.0, 15.0),
            ("mouse_sensitivity", self.mouse_sensitivity, 0.0, 10.0),
            ("stick_speed", self.stick_speed, 0.0, 3600.0),
            ("dead_zone", self.dead_zone, 0.0, 0.9),
            ("response_curve", self.response_curve, 0.25, 5.0),
            ("aim_assist", self.aim_assist, 0.0, 1.0),
        ];
        let wrong = limits
            .into_iter()
            .find(|(_, value, least, most)| !(least..=most).contains(&value));
        wrong.map_or(Ok(()), |(field, value, least, most)| {
            Err(Invalid::new(
                field,
                value,
                format!("from {least} to {most}"),
            ))
        })
    }
}

flank_class! {
    /// Drives a [FlankActor] from the Input Map, with mouse and keyboard or a gamepad.
    ///
    /// Its actions start with `flank_`: `forward`, `back`, `left`, `right`, `look_up`, `look_down`,
    /// `look_left`, `look_right`, `jump`, `sprint`, `walk`, `crouch`, `prone`, `fire`, `aim`, `reload`,
    /// `fire_mode`, `cover`, `interact`, `lean_left`, `lean_right`, `next_weapon`, `previous_weapon` and
    /// `weapon_1` to `weapon_4`. Those that the project does not define are added with default bindings.
    ///
    /// It lets go of everything while it cannot process, or its actor is not locally controlled.
    /// For an actor without a motor it works only the weapons and the sights.
    class FlankPlayerInput: Node {
        rules: Options,
        membership: Membership,
        controls: RefCell<Controls>,
        contexts: Vec<(StringName, PackedStringArray)>,
        #[init(val = bindings::names())]
        actions: [StringName; COUNT],
        /// Bit `n` says that action `n` went down when it did not count, and is ignored until it comes up.
        ignored: Cell<u32>,
    }
    tuning {
        /// Where input comes from. For a shared screen, give each player their own.
        #[export]
        devices: Choice<Devices> => rules.devices;
        /// Whether a press raises the sights until the next one.
        #[export]
        toggle_aim: bool => rules.toggle_aim;
        /// Whether a press crouches until the next one.
        #[export]
        toggle_crouch: bool => rules.toggle_crouch;
        /// Whether the mouse and the stick turn the look. Turn it off when a script aims, as at a cursor.
        /// They never do for an actor that a [FlankCamera] aims.
        #[export]
        controls_look: bool => rules.controls_look;
        /// Whether pushing up looks down.
        #[export]
        invert_y: bool => rules.invert_y;
        /// Degrees for each pixel. Zoom slows it by the same factor.
        #[export_group(name = "Mouse")]
        #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "°/px"))]
        mouse_sensitivity: f32 => rules.mouse_sensitivity;
        /// Whether the mouse counts only while it is captured, so that a click on a menu does not fire.
        #[export]
        needs_captured_mouse: bool => rules.needs_capture;
        /// The gamepad that [constant DEVICES_GAMEPAD] reads.
        #[export_group(name = "Gamepad")]
        #[export(range = (0.0, 15.0, 1.0))]
        gamepad: i64 => rules.gamepad;
        /// How fast the look turns with the stick at its rim.
        #[export(range = (0.0, 720.0, 1.0, or_greater, suffix = "°/s"))]
        stick_speed: f32 => rules.stick_speed;
        /// The share of a stick's travel that does nothing.
        #[export(range = (0.0, 0.9, 0.01))]
        dead_zone: f32 => rules.dead_zone;
        /// The exponent of the look stick. 1 is linear, and more gives finer control near the middle.
        #[export(range = (0.25, 5.0, 0.01))]
        response_curve: f32 => rules.response_curve;
        /// How much the look slows near a visible enemy and is drawn toward it. It acts only while a
        /// stick is in use, and never on the mouse.
        #[export(range = (0.0, 1.0, 0.01))]
        aim_assist: f32 => rules.aim_assist;
    }
    readings {
        /// The name of the latest context, or an empty name.
        context: StringName => |this| this.bind().contexts.last().map(|(name, _)| name.clone()).unwrap_or_default();
    }
    enums {
        Devices {
            /// The mouse, the keyboard, every gamepad and [method Input.action_press].
            DEVICES_ALL = 0 => All;
            /// The mouse and the keyboard only.
            DEVICES_KEYBOARD_AND_MOUSE = 1 => KeyboardAndMouse;
            /// The one [member gamepad] only.
            DEVICES_GAMEPAD = 2 => Gamepad;
        }
    }
}

#[flank_api(secondary)]
impl FlankPlayerInput {
    /// Adds those of its actions that the Input Map lacks, as it does on entering the tree. A screen for rebinding needs them earlier.
    #[func]
    fn add_default_actions() {
        bindings::add_missing();
    }

    /// Allows only these actions, until [method pop_context]. `flank_look` stands for the mouse's
    /// movement. With none, as for a menu, the actor gets no input.
    #[func]
    fn push_context(&mut self, context_name: StringName, allowed_actions: PackedStringArray) {
        let is_known = |name: &&GString| {
            **name == MOUSE_LOOK || self.actions.contains(&StringName::from(*name))
        };
        if let Some(unknown) = allowed_actions
            .as_slice()
            .iter()
            .find(|name| !is_known(name))
        {
            report::warn(
                &self.to_gd(),
                format!("the context allows \"{unknown}\", which is not one of Flank's actions"),
            );
        }
        self.contexts.push((context_name, allowed_actions));
    }

    /// Returns to the context before the latest.
    #[func]
    fn pop_context(&mut self) {
        if self.contexts.pop().is_none() {
            report::error(&self.to_gd(), "pop_context has no context to pop");
        }
    }
}

impl FlankPlayerInput {
    fn register(&mut self) {
        if !crate::in_editor() {
            bindings::add_missing();
            let this = self.to_gd();
            PLAYERS.with_borrow_mut(|players| {
                players.retain(|other| other.get::<Self>().is_some_and(|other| other != this));
                players.push(Handle::of(Some(&this)));
            });
        }
    }

    fn let_go(&mut self) {
        let this = self.to_gd();
        let mut controls = self.controls.take();
        if !crate::in_editor() && controls.is_in_use() {
            let _unbound = self.base_mut();
            this.bind()
                .simulated()
                .inspect(|simulated| controls.release(simulated));
        }
    }

    fn problem(&self) -> Option<String> {
        let siblings = self.base().get_parent()?.get_children();
        let first = siblings
            .iter_shared()
            .find_map(|node| node.try_cast::<Self>().ok())?;
        (first != self.to_gd()).then(|| {
            format!(
                "Remove this one or {}. Two inputs on one actor undo each other's toggles.",
                first.get_name()
            )
        })
    }

    fn allows(&self, action: &StringName) -> bool {
        self.contexts
            .last()
            .is_none_or(|(_, allowed)| allowed.contains(&GString::from(action)))
    }

    fn is_listening(&self, simulated: &SimulatedActor) -> bool {
        self.base().can_process()
            && simulated
                .link
                .node()
                .is_some_and(|actor| actor.bind().is_locally_controlled())
    }

    fn has_mouse(&self) -> bool {
        // A headless game has no mouse to capture.
        let is_captured = || {
            Input::singleton().get_mouse_mode() == MouseMode::CAPTURED
                || DisplayServer::singleton().get_name() == "headless"
        };
        self.rules.devices != Devices::Gamepad && (!self.rules.needs_capture || is_captured())
    }

    fn poll(&self, simulated: &SimulatedActor) {
        let is_listening = self.is_listening(simulated);
        let is_remote = !is_listening && self.base().can_process();
        simulated.link.is_input_idle.set(is_remote);
        let strengths = std::array::from_fn(|index| {
            if is_remote {
                // Godot is not asked. Any button that is down when control comes counts as held from before.
                self.ignored
                    .set(u32::MAX << bindings::Action::Jump as usize);
                return 0.0;
            }
            let action = &self.actions[index];
            let bit = 1 << index;
            let strength =
                bindings::strength(action, self.rules.devices, self.rules.gamepad as i32);
            let counts = is_listening && self.allows(action);
            // The click that closes a menu must not fire, but a key that was held through it still walks.
            let is_button = index >= bindings::Action::Jump as usize;
            let is_ignored =
                strength > 0.0 && (self.ignored.get() & bit != 0 || (is_button && !counts));
            self.ignored.set(if is_ignored {
                self.ignored.get() | bit
            } else {
                self.ignored.get() & !bit
            });
            if counts && !is_ignored { strength } else { 0.0 }
        });
        self.controls
            .borrow_mut()
            .update(strengths, &self.rules, simulated);
    }

    /// Turns the look by degrees to the left and up, as they are at the hip.
    fn look(&self, simulated: &SimulatedActor, turn: Vec2, assist_seconds: Option<f32>) {
        let zoom = simulated.magnification(0.0);
        let mut turn = turn * Vec2::new(1.0, if self.rules.invert_y { -1.0 } else { 1.0 }) / zoom;
        if let Some(seconds) = assist_seconds.filter(|_| self.rules.aim_assist > 0.0) {
            turn = simulated
                .query(|sim, id| stick::assist(sim, id, turn, self.rules.aim_assist, seconds));
        }
        if self.rules.controls_look
            && simulated.link.camera.get().get::<Node>().is_none()
            && simulated.read(flank::Actor::is_alive)
        {
            simulated.try_control(|intent| intent.set_look(intent.look() + turn));
        }
    }
}

fn each_player(mut visit: impl FnMut(&FlankPlayerInput, &SimulatedActor)) {
    let players: Vec<Gd<FlankPlayerInput>> =
        PLAYERS.with_borrow(|players| players.iter().filter_map(|player| player.get()).collect());
    let is_at_work = |player: &&Gd<FlankPlayerInput>| {
        player.is_inside_tree()
            && player
                .actor_link()
                .is_some_and(|link| !link.is_input_idle.get())
    };
    for player in players.iter().filter(is_at_work) {
        let player = player.bind();
        player
            .simulated()
            .inspect(|simulated| visit(&player, simulated));
    }
}

/// Reads the actions of a bridge's players, before a tick.
pub fn poll_all(bridge: &Rc<Bridge>) {
    each_player(|player, simulated| {
        if Rc::ptr_eq(&simulated.bridge, bridge) {
            player.poll(simulated);
        }
    });
}

/// Turns the look by the sticks, for a frame of `delta` scaled seconds.
pub fn on_frame(delta: f64) {
    each_player(|player, simulated| {
        player.poll(simulated);
        let options = &player.rules;
        let controls = player.controls.borrow();
        let push = stick::shape(
            controls.look_stick(),
            options.dead_zone,
            options.response_curve,
        );
        if push != Vec2::ZERO || (options.devices == Devices::Gamepad && controls.is_moving()) {
            // Like the mouse, the stick keeps its speed in slow motion.
            let seconds = (delta / Engine::singleton().get_time_scale().max(1e-3)) as f32;
            player.look(
                simulated,
                push * options.stick_speed * seconds,
                Some(seconds),
            );
        }
    });
}

/// Reading the actions at each event means that no press is lost, however short.
pub fn on_event(event: &Gd<InputEvent>) {
    each_player(|player, simulated| {
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            if player.has_mouse()
                && player.allows(&MOUSE_LOOK.into())
                && player.is_listening(simulated)
            {
                player.look(
                    simulated,
                    -motion.get_screen_relative().sim() * player.rules.mouse_sensitivity,
                    None,
                );
            }
            return;
        }
        if event.clone().try_cast::<InputEventMouseButton>().is_ok()
            && event.is_pressed()
            && !player.has_mouse()
        {
            let is_bound =
                |action| InputMap::singleton().has_action(action) && event.is_action(action);
            let bits = player
                .actions
                .iter()
                .enumerate()
                .filter(|(_, action)| is_bound(*action))
                .fold(0, |bits, (index, _)| bits | 1 << index);
            player.ignored.set(
                player.ignored.get()
                    | if player.rules.devices == Devices::Gamepad {
                        0
                    } else {
                        bits
                    },
            );
        }
        player.poll(simulated);
    });
}

component!(FlankPlayerInput: INode, NodeNotification, POST_ENTER_TREE => Self::register, EXIT_TREE => Self::let_go);
