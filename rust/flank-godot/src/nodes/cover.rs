//! The cover node.

use flank::{Actor, CoverDefinition, Lean};
use godot::prelude::*;

use super::component::{Membership, genre_warning};
use super::{FlankActor, FlankCoverAnchor, assembly, motor::FlankMotor};
use crate::bridge::tree;
use crate::convert::{Property, ToEngine, ToSim};
use crate::events::{FlankCoverSpot, Handle};
use crate::nodes::OfActor;
use crate::report::Report;

flank_class! {
    /// Lets a [FlankActor] take cover at a [FlankCoverAnchor], and lean.
    ///
    /// In cover, movement slides along the anchor, and pushing on at its end scoots to a linked one.
    /// Moving away from the wall, jumping or sprinting leaves it. Low cover makes the actor crouch,
    /// and stand up to aim. Leaning moves the eye and the hitboxes, and never into a wall.
    class FlankCover: Node { rules: CoverDefinition, membership: Membership, }
    tuning {
        /// How far away an anchor can be entered from.
        #[export(range = (0.0, 20.0, 0.01, suffix = "m"))]
        snap_radius: f32 => rules.snap_radius;
        /// The speed into cover, and from one anchor to the next.
        #[export(range = (0.1, 50.0, 0.1, suffix = "m/s"))]
        snap_speed: f32 => rules.snap_speed;
        /// The speed along an anchor.
        #[export(range = (0.0, 20.0, 0.1, suffix = "m/s"))]
        slide_speed: f32 => rules.slide_speed;
        /// How far a lean moves the eye sideways.
        #[export_group(name = "Lean")]
        #[export(range = (0.0, 2.0, 0.01, suffix = "m"))]
        peek_distance: f32 => rules.peek_distance;
        /// How far a lean in cover moves the eye away from the wall.
        #[export(range = (0.0, 2.0, 0.01, suffix = "m"))]
        peek_clearance: f32 => rules.peek_clearance;
        /// The time to lean all the way.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        lean_seconds: f32 => rules.lean_seconds;
        /// Whether the actor can lean when it is not in cover.
        #[export]
        lean_anywhere: bool => rules.lean_anywhere;
    }
    readings {
        /// The anchor that the actor is at, or null.
        anchor: Option<Gd<FlankCoverAnchor>> => |this| this.bind().read_anchor();
        /// The point on the floor under the eye, once the lean is complete.
        peek_position: Vector3 => |this| this.simulated().and_then(|simulated| simulated.query(flank::Kernel::peek_position)).unwrap_or_default().engine();
        /// How far it leans, from -1 on the left to 1 on the right.
        lean_amount: f32 => |this| this.read(Actor::lean_amount);
    }
    enums {
        Lean {
            /// Upright.
            LEAN_NONE = 0 => None;
            /// To the left of an actor who faces the wall.
            LEAN_LEFT = 1 => Left;
            /// To the right of an actor who faces the wall.
            LEAN_RIGHT = 2 => Right;
        }
    }
    signals {
        /// It entered cover, set off for another anchor or left cover, from this position.
        anchor_changed(spot: Gd<FlankCoverSpot>);
    }
}

#[flank_api(secondary)]
impl FlankCover {
    /// Snaps to the nearest anchor within [member snap_radius] that it can walk straight to. With
    /// none it is refused, as `no-cover`.
    #[func(gd_self)]
    fn enter(this: Gd<Self>) {
        this.press(flank::Intent::enter_cover);
    }

    /// Steps out of cover.
    #[func(gd_self)]
    fn leave(this: Gd<Self>) {
        this.press(flank::Intent::leave_cover);
    }

    /// Leans to a side, until it is called with [constant LEAN_NONE]. Outside cover, to a side that
    /// the anchor forbids or into a wall, it is refused, as `lean-blocked`.
    #[func(gd_self)]
    fn lean(this: Gd<Self>, side: i64) {
        this.control(|intent| Lean::read("side", side).map(|side| intent.lean = side));
    }

    /// Whether it is at an anchor, or on its way to one.
    #[func(gd_self)]
    fn is_in_cover(this: Gd<Self>) -> bool {
        this.read(|actor| actor.anchor().is_some())
    }

    /// Whether [method enter] would find an anchor.
    #[func(gd_self)]
    fn can_enter(this: Gd<Self>) -> bool {
        this.simulated()
            .is_some_and(|simulated| simulated.query(flank::Kernel::can_enter_cover))
    }

    /// The best free place within `radius` that hides the actor from an eye at `threat`, or null.
    /// The nearest wins, and cover that can be fired from counts as 3 m nearer.
    #[func(gd_self)]
    fn find_best(
        this: Gd<Self>,
        threat: Vector3,
        #[opt(default = 20.0)] radius: f32,
    ) -> Option<Gd<FlankCoverSpot>> {
        let simulated = this.simulated_or_report()?;
        let spot = simulated
            .query(|sim, id| sim.best_cover(id, threat.sim(), radius))
            .or_report(&this)??;
        let anchor = simulated.bridge.anchors.borrow().node(&spot.anchor);
        Some(FlankCoverSpot::of(
            (spot.position.engine(),),
            (Handle::of(anchor.as_ref()),),
        ))
    }
}

impl FlankCover {
    pub fn build(&self) -> CoverDefinition {
        self.rules.clone()
    }

    fn read_anchor(&self) -> Option<Gd<FlankCoverAnchor>> {
        let simulated = self.simulated()?;
        let key = simulated.read(|actor| actor.anchor().cloned())?;
        simulated.bridge.anchors.borrow().node(&key)
    }

    fn problem(&self) -> Option<String> {
        let node = self.to_gd().upcast();
        let is_stuck = assembly::components::<FlankMotor>(&tree::above::<FlankActor>(&node)?)
            .is_empty()
            && !self.rules.lean_anywhere;
        is_stuck.then(|| "Give the actor a FlankMotor. Without one it cannot snap to cover or slide along it.".into()).or_else(|| genre_warning(&node))
    }
}

component!(FlankCover: INode, NodeNotification);
