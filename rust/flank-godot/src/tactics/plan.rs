//! Breach plans.

use crate::enums::Choice;
use flank::Invalid;
use flank::breach::WaypointKind;
use flank::breach::{Plan, Waypoint};
use godot::global::Error;
use godot::prelude::*;

use crate::class::Tuned;
use crate::lists::Resources;
use crate::report::{self, Report};
use crate::resources::{Slots, Usage, build_all};

flank_class! {
    /// One waypoint of a squad in a [FlankPlan].
    class FlankPlanStep: Resource { rules: Waypoint, usage: Usage, }
    tuning {
        /// What it does.
        #[export]
        kind: Choice<WaypointKind> => rules.kind;
        /// Where. A wait has no place of its own.
        #[export]
        position: Vector3 => rules.position;
        /// How long it waits.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// The go-code that it waits for.
        #[export]
        code: StringName => rules.code;
        /// Whether a flash goes in before the squad.
        #[export]
        flashes: bool => rules.flashes;
    }
    enums {
        WaypointKind {
            /// Walks there.
            KIND_MOVE = 0 => Move;
            /// Lines up by the nearest door or breakable wall, with the point man there.
            KIND_STACK = 1 => Stack;
            /// Opens what it is stacked on, and clears the room that the waypoint is in.
            KIND_BREACH = 2 => Breach;
            /// Waits for `seconds`.
            KIND_WAIT_SECONDS = 3 => WaitSeconds;
            /// Waits until its point man hears a shot, a blast or a kick.
            KIND_WAIT_SOUND = 4 => WaitSound;
            /// Waits until a hostage is secured.
            KIND_WAIT_HOSTAGE = 5 => WaitHostage;
            /// Waits until `code` is given.
            KIND_GO_CODE = 6 => GoCode;
        }
    }
}

tuned_resource!(FlankPlanStep);

flank_class! {
    /// The waypoints of two squads, for [member FlankMission.plan].
    class FlankPlan: Resource { red_slots: Slots<FlankPlanStep>, gold_slots: Slots<FlankPlanStep>, }
    tuning {
        /// The red squad's, up to 64.
        #[export]
        red: Resources<FlankPlanStep> => red_slots;
        /// The gold squad's, up to 64.
        #[export]
        gold: Resources<FlankPlanStep> => gold_slots;
    }
}

#[flank_api(secondary)]
impl FlankPlan {
    /// Writes it in the versioned plan format. Use this for players' plans, since a resource file can carry scripts.
    #[func]
    fn save_file(&self, path: GString) -> Error {
        let this = self.to_gd();
        let plan = self
            .build()
            .and_then(|plan| flank::Validate::validate(&plan).map(|()| plan));
        plan.or_report(&this)
            .map_or(Error::ERR_INVALID_DATA, |plan| {
                report::write_file(&this, &path, &plan.save())
            })
    }

    /// Takes the waypoints of a file that [method save_file] wrote. After an error nothing has changed.
    #[func]
    fn load_file(&mut self, path: GString) -> Error {
        let plan = report::read_file(&path)
            .and_then(|bytes| Plan::load(&bytes).map_err(|error| format!("{path}: {error}")));
        let Some(plan) = plan.or_report(&self.to_gd()) else {
            return Error::ERR_FILE_CORRUPT;
        };
        let step = |waypoint: Waypoint| {
            let mut step = FlankPlanStep::new_gd();
            step.bind_mut().rules = waypoint;
            Some(step)
        };
        [self.red_slots, self.gold_slots] =
            [plan.red, plan.gold].map(|squad| squad.waypoints.into_iter().map(step).collect());
        self.retuned();
        Error::OK
    }
}

impl FlankPlan {
    /// It has no members yet.
    pub fn build(&self) -> Result<Plan, Invalid> {
        let mut plan = Plan::default();
        let steps = |slots| build_all(slots, |step: &FlankPlanStep| Ok(step.rules.clone()));
        (plan.red.waypoints, plan.gold.waypoints) =
            (steps(&self.red_slots)?, steps(&self.gold_slots)?);
        Ok(plan)
    }
}

impl Tuned for FlankPlan {
    fn retuned(&mut self) {
        self.base_mut().emit_changed();
    }
}
