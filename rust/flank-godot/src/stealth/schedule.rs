//! Timelines.

use crate::enums::Choice;
use flank::stealth::{Appointment, Schedule, Task};
use flank::{Fixture, Vec3};
use godot::prelude::*;

use super::route::FlankRoute;
use crate::bridge::{FixtureKeys, tree};
use crate::convert::{ToEngine, ToSim, split};
use crate::events::Handle;
use crate::nodes::fixture::{FixtureLink, children};

flank_class! {
    /// A timeline for a [FlankGuard] or a [FlankCrowd]. Its entries are its [FlankAppointment] children, in order.
    ///
    /// The main timeline repeats, and follows the world's clock, so whoever is interrupted rejoins it where it has got to.
    /// [method FlankWorld.announce] switches to a branch, which runs once. An alarm announces `alarm`.
    class FlankSchedule: Node3D { rules: Schedule, fixture_link: FixtureLink, }
}

flank_class! {
    /// An entry of a [FlankSchedule]: this place, a task and a duration. Those who stand or sit face its -Z.
    class FlankAppointment: Node3D { rules: Appointment, patrol: Handle, }
    tuning {
        /// What is done here.
        #[export]
        task: Choice<Task> => rules.task;
        /// How long it lasts, with the walk there.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// The [member FlankWeather.hour] from which it is on its timeline.
        #[export(range = (0.0, 24.0, 0.25, suffix = "h"))]
        from_hour: f32 => rules.from_hour;
        /// The hour until which it is, which can be past midnight. When the two are equal, that is all day.
        #[export(range = (0.0, 24.0, 0.25, suffix = "h"))]
        until_hour: f32 => rules.until_hour;
        /// Each person takes a spot of their own this near the position.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// The game's name for [constant TASK_CUSTOM].
        #[export]
        verb: StringName => rules.verb;
        /// What [constant TASK_PATROL] follows.
        #[export]
        route: Option<Gd<FlankRoute>> => patrol;
        /// The event whose branch it belongs to. When empty, it is on the main timeline.
        #[export]
        branch: StringName => rules.branch;
    }
    enums {
        Task {
            /// Strolls from spot to spot within the radius.
            TASK_WALK = 0 => Walk;
            /// Stands.
            TASK_STAND = 1 => Stand;
            /// Sits. A guard is crouched meanwhile, so that his eyes and his hitboxes are as low as he looks.
            TASK_SIT = 2 => Sit;
            /// Stands, facing the middle.
            TASK_TALK = 3 => Talk;
            /// Follows the route.
            TASK_PATROL = 4 => Patrol;
            /// Stands, and the game acts out the verb.
            TASK_CUSTOM = 5 => Custom;
        }
    }
}

impl FlankSchedule {
    fn build(&self, keys: FixtureKeys) -> Fixture {
        let mut schedule = self.rules.clone();
        schedule
            .appointments
            .extend(children::<FlankAppointment>(&self.node()).map(|node| {
                let mut entry = node.bind().rules.clone();
                let pose = split(tree::placement(&node.clone().upcast())).0;
                (entry.position, entry.yaw_degrees, entry.route) = (
                    pose.position,
                    pose.yaw(),
                    node.bind().patrol.get().and_then(|route| keys(&route)),
                );
                entry
            }));
        Fixture::new(schedule)
    }

    /// The verb of an entry. A client is not told which entry a guard is at, so there the nearest with a verb counts.
    pub(super) fn verb_at(&self, entry: Option<usize>, feet: Vec3) -> Option<StringName> {
        let mut entries = children::<FlankAppointment>(&self.node());
        let gap = |node: &Gd<FlankAppointment>| {
            let place = tree::placement(&node.clone().upcast()).origin.sim();
            place.distance(feet) - node.bind().rules.radius
        };
        let found = match entry {
            Some(index) => entries.nth(index),
            None => entries
                .filter(|node| node.bind().rules.task == Task::Custom)
                .min_by(|a, b| gap(a).total_cmp(&gap(b))),
        };
        found?.bind().rules.verb.as_ref().map(ToEngine::engine)
    }

    fn problems(&self) -> Vec<Option<String>> {
        let entries: Vec<_> = children::<FlankAppointment>(&self.node()).collect();
        let takes_time = entries
            .iter()
            .any(|entry| entry.bind().rules.branch.is_none() && entry.bind().rules.seconds > 0.0);
        let routeless = entries.iter().filter(|entry| {
            entry.bind().rules.task == Task::Patrol && entry.bind().patrol.id().is_none()
        });
        let mut problems: Vec<_> = routeless
            .map(|entry| Some(format!("{}: give the patrol a route.", entry.get_name())))
            .collect();
        problems.push((!takes_time).then(|| "It loops in no time. Give it a FlankAppointment child with some seconds and no branch.".into()));
        problems
    }
}

fixture!(FlankSchedule {
    const IS_NAMED_BY_OTHERS: bool = true;
});
entry!(FlankAppointment of FlankSchedule);
