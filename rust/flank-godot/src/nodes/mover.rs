//! The mover node.

use crate::enums::Choice;
use std::rc::Rc;

use flank::{Command, Invalid, MoverDefinition, MoverMode, Validate, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::bridge::{Bridge, opt_out_of_interpolation};
use crate::class::Tuned;
use crate::report;

flank_class! {
    /// A lift, a door or a turning platform that is part of the simulation, so it is saved and exact.
    ///
    /// It carries the colliders under it, actors who stand on those, and actors under it who have no
    /// motor. It never crushes anyone: it waits or turns back. Where you place it is its near end.
    class FlankMover: Node3D {
        rules: MoverDefinition,
        bridge: Option<Rc<Bridge>>,
        parked: Option<crate::bridge::Parked>,
    }
    tuning {
        /// What sets it going.
        #[export]
        mode: Choice<MoverMode> => rules.mode;
        /// From the near end to the far end, in metres, in its parent's space.
        #[export]
        travel: Vector3 => rules.travel;
        /// How far it turns to the left about its own Y on the way. When it spins, in each [member travel_seconds].
        #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, suffix = "°"))]
        turn_degrees: f32 => rules.turn_degrees;
        /// The time from one end to the other.
        #[export(range = (0.05, 30.0, 0.01, or_greater, suffix = "s"))]
        travel_seconds: f32 => rules.travel_seconds;
        /// The pause at each end.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        wait_seconds: f32 => rules.wait_seconds;
        /// Whether a door is locked at first.
        #[export]
        starts_locked: bool => rules.starts_locked;
    }
    readings {
        /// From 0 at the near end to 1 at the far end. When it spins, the share of a full turn.
        progress: f32 => |this| this.bind().simulated().and_then(|(bridge, key)| Some(bridge.sim.borrow().mover(&key)?.progress())).unwrap_or_default();
    }
    enums {
        MoverMode {
            /// Goes to its far end and back for ever, and waits at both.
            MODE_PING_PONG = 0 => PingPong;
            /// Turns for ever, and does not travel.
            MODE_SPIN = 1 => Spin;
            /// Goes where [method open] and [method close] send it.
            MODE_MANUAL = 2 => Manual;
            /// Like [constant MODE_MANUAL], and its far end is open. Unless it is locked, a [FlankInfiltrator] can use it, and
            /// guards and crowds open it. It shuts [member wait_seconds] behind them.
            MODE_DOOR = 3 => Door;
        }
    }
    signals {
        /// It reached one of its ends.
        arrived(arrival: Gd<crate::events::FlankArrival>);
    }
}

#[flank_api(secondary)]
impl FlankMover {
    /// Sends it to its far end.
    #[func]
    fn open(&self) {
        self.send(true);
    }

    /// Sends it to its near end.
    #[func]
    fn close(&self) {
        self.send(false);
    }

    /// Locks or unlocks a door. [method open] and [method close] still work.
    #[func]
    fn set_locked(&self, is_locked: bool) {
        self.command(|key| Command::LockMover(key, is_locked));
    }

    /// Whether it is a door that only a script can open.
    #[func]
    fn is_locked(&self) -> bool {
        self.simulated()
            .and_then(|(bridge, key)| Some(bridge.sim.borrow().mover(&key)?.is_locked()))
            .unwrap_or(self.rules.starts_locked)
    }
}

impl FlankMover {
    pub fn build(&self) -> MoverDefinition {
        self.rules.clone()
    }

    fn simulated(&self) -> Option<(&Bridge, flank::Key)> {
        let bridge = self.bridge.as_ref()?;
        bridge.flush();
        Some((bridge, bridge.movers.borrow().key(&self.to_gd())?))
    }

    fn send(&self, outward: bool) {
        self.command(|key| Command::SendMover(key, outward));
    }

    fn command(&self, command: impl FnOnce(flank::Key) -> Command) {
        match self.simulated() {
            Some((bridge, key)) => {
                bridge.apply(&self.to_gd(), command(key));
            }
            None => report::error(
                &self.to_gd(),
                "it moves only inside the scene tree of a running game",
            ),
        }
    }
}

impl Tuned for FlankMover {
    fn check(&self) -> Result<(), Invalid> {
        self.rules.validate()
    }

    fn retuned(&mut self) {
        if let Some(bridge) = &self.bridge {
            bridge.movers.borrow_mut().touch(&self.to_gd());
            bridge.touch();
        } else if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[flank_api]
impl INode3D for FlankMover {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            let this = self.to_gd();
            self.bridge = Bridge::of(&this.clone().upcast());
            if let Some(bridge) = self.bridge.clone() {
                bridge
                    .movers
                    .borrow_mut()
                    .add(this.clone(), self.parked.take());
                bridge.touch();
                let _unbound = self.base_mut();
                opt_out_of_interpolation(&mut this.upcast());
            }
        } else if let Some(bridge) = self
            .bridge
            .take_if(|_| what == Node3DNotification::EXIT_TREE)
        {
            self.parked = bridge
                .movers
                .borrow_mut()
                .remove(&self.to_gd(), &mut bridge.sim.borrow_mut());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_still = self.rules.turn_degrees == 0.0
            && (self.rules.mode == MoverMode::Spin || self.rules.travel == Vec3::ZERO);
        report::warnings([
            is_still.then(|| "Give it a turn, or a travel and a mode other than Spin. As it is, it stands still.".into()),
            (self.base().get_child_count() == 0).then(|| "Give it a child to carry, such as a StaticBody3D or a CSG shape with collision.".into()),
        ])
    }
}
