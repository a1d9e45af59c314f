//! The node of an objective.

use flank::Fixture;
use flank::missions::{Directive, Objective, ObjectiveKind, ObjectiveState, Status};
use flank::prelude::*;
use godot::prelude::*;

use super::MissionNode;
use super::events::FlankObjectiveEvent;
use super::targets::{Targets, broken};
use crate::bridge::{FixtureKeys, tree};
use crate::convert::ToEngine;
use crate::enums::{Choice, number_of};
use crate::lists::List;
use crate::nodes::fixture::FixtureLink;

flank_class! {
    /// Something that a team has to do. Its parts are its children, and one with no objective above it starts by itself.
    ///
    /// The mission succeeds when each of those that is not optional is done, and fails when one of them fails. Its progress is saved, and clients get it.
    class FlankObjective: Node3D {
        rules: Objective,
        text: GString,
        paths: Array<NodePath>,
        keys: Targets,
        pub(super) fixture_link: FixtureLink,
    }
    tuning {
        /// What it asks for.
        #[export]
        kind: Choice<ObjectiveKind> => rules.kind;
        /// What the HUD calls it. When this is empty, the HUD shows the node's name.
        #[export]
        title: GString => text;
        /// The actors, props, spawners or usable things that it is about.
        #[export]
        targets: List<NodePath> => paths;
        /// Whose it is.
        #[export(range = (0.0, 16.0, 1.0, or_greater))]
        team: i64 => rules.team;
        /// The size of its area, which is an upright cylinder.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// What is to be collected.
        #[export]
        item: StringName => rules.item;
        /// How many of the item or of the targets are needed. With 0 that is one item, or all the targets.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        count: i64 => rules.count;
        /// How long to survive, protect, stay unseen, or stay in the area. With 0, protecting and staying unseen last until their group is done.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// It fails this long after it has started. With 0 there is no limit.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        time_limit_seconds: f32 => rules.time_limit_seconds;
        /// Whether its group can do without it.
        #[export]
        is_optional: bool => rules.is_optional;
        /// Whether a HUD leaves it out until it is done.
        #[export]
        is_hidden: bool => rules.is_hidden;
        /// Whether it starts with the mission, if it is in no group.
        #[export]
        starts_by_itself: bool => rules.starts_by_itself;
    }
    readings {
        /// Where it stands, such as [constant STATUS_ACTIVE].
        status: i64 => |this| number_of(Self::progress(this, |state| state.status));
        /// The things that it has so far: targets, items, players or parts.
        done_count: i64 => |this| Self::progress(this, |state| state.count).into();
        /// The things that it needs.
        needed_count: i64 => |this| Self::progress(this, |state| state.needed).into();
        /// The time until it fails or is served, or -1 while no clock runs for it.
        seconds_left: f32 => |this| Self::ask(this, |sim, key| sim.objective_seconds_left(key)).unwrap_or(-1.0);
    }
    enums {
        ObjectiveKind {
            /// A player is in its area, for its seconds.
            KIND_REACH = 0 => Reach;
            /// Its targets are down: actors, props and spawners. With none, every enemy is, or its count of them have been killed.
            KIND_ELIMINATE = 1 => Eliminate;
            /// None of its targets dies or breaks.
            KIND_PROTECT = 2 => Protect;
            /// Its targets are in its area. They follow a player who comes near, and it fails if one dies.
            KIND_ESCORT = 3 => Escort;
            /// The players have so many of its item between them.
            KIND_COLLECT = 4 => Collect;
            /// Its targets, which are usable things, have been used. They can be used only while it is active.
            KIND_USE = 5 => Use;
            /// Its seconds pass.
            KIND_SURVIVE = 6 => Survive;
            /// No enemy sees a player for what they are, and no alarm goes on.
            KIND_STAY_UNSEEN = 7 => StayUnseen;
            /// Every player who stands is in its area, for its seconds.
            KIND_EXTRACT = 8 => Extract;
            /// A game or a trigger says that it is done.
            KIND_CUSTOM = 9 => Custom;
            /// All of its parts are done.
            KIND_ALL = 10 => All;
            /// One of its parts is done.
            KIND_ANY = 11 => Any;
            /// Its parts are done, each starting when those before it are.
            KIND_IN_ORDER = 12 => InOrder;
            /// Its team has its area to itself, for its seconds in all. An enemy who is there stops the count, or undoes it when alone.
            KIND_CAPTURE = 13 => Capture;
            /// No enemy can fight any more, each who gave up is cuffed, and every hostage is secured. It fails when a hostage dies.
            KIND_CLEAR = 14 => Clear;
        }
        Status {
            /// It has not started.
            STATUS_WAITING = 0 => Waiting;
            /// It is under way.
            STATUS_ACTIVE = 1 => Active;
            /// It has succeeded.
            STATUS_DONE = 2 => Done;
            /// It has failed.
            STATUS_FAILED = 3 => Failed;
            /// Its group or the mission has ended without it.
            STATUS_SKIPPED = 4 => Skipped;
        }
    }
    signals {
        /// It has become active.
        started(event: Gd<FlankObjectiveEvent>);
        /// It is done.
        completed(event: Gd<FlankObjectiveEvent>);
        /// It has failed.
        failed(event: Gd<FlankObjectiveEvent>);
    }
}

#[flank_api(secondary)]
impl FlankObjective {
    /// Starts it, if it is waiting.
    #[func(gd_self)]
    fn start(this: Gd<Self>) {
        Self::direct(&this, Directive::Start);
    }

    /// Has it be done, unless it is over.
    #[func(gd_self)]
    fn complete(this: Gd<Self>) {
        Self::direct(&this, |key| Directive::Finish(key, true));
    }

    /// Has it fail, unless it is over.
    #[func(gd_self)]
    fn fail(this: Gd<Self>) {
        Self::direct(&this, |key| Directive::Finish(key, false));
    }

    /// Sets how far one of [constant KIND_CUSTOM] has got. It is done when that is enough.
    #[func(gd_self)]
    fn set_progress(this: Gd<Self>, done: i64, needed: i64) {
        let [done, needed] = [done, needed].map(|count| count.clamp(0, u32::MAX.into()) as u32);
        Self::direct(&this, |key| Directive::SetCount(key, done, needed));
    }

    /// The places that a HUD marks: its area, or those of its targets and items that are left.
    #[func(gd_self)]
    fn get_places(this: Gd<Self>) -> PackedVector3Array {
        Self::ask(&this, |sim, key| sim.objective_places(key))
            .into_iter()
            .map(|place| place.engine())
            .collect()
    }
}

impl FlankObjective {
    fn progress<R: Default>(this: &Gd<Self>, read: impl FnOnce(&ObjectiveState) -> R) -> R {
        Self::ask(this, |sim, key| sim.operation().objective(key).map(read)).unwrap_or_default()
    }

    fn build(&self, keys: FixtureKeys) -> Fixture {
        let (node, mut objective) = (self.node(), self.rules.clone());
        (objective.position, objective.title) = (self.pose().position, self.text.to_string());
        let lineage: Vec<_> = tree::lineage(&node.clone().upcast()).collect();
        if let Some(depth) =
            (1..lineage.len()).find(|depth| lineage[*depth].clone().try_cast::<Self>().is_ok())
        {
            objective.parent = keys(&lineage[depth].clone().cast());
            // Parts can be in a folder under their group.
            objective.order =
                (lineage[depth - 1].get_index() as u32) << 16 | node.get_index() as u32 & 0xffff;
        }
        let key_of = |path| {
            self.keys
                .key((&node, &self.fixture_link), &node, &path, keys)
        };
        objective.targets = self.paths.iter_shared().filter_map(key_of).collect();
        Fixture::new(objective)
    }

    fn problems(&self) -> Vec<Option<String>> {
        let (node, mut objective) = (self.node(), self.rules.clone());
        objective.targets = self
            .paths
            .iter_shared()
            .filter(|path| !path.is_empty())
            .map(|path| path.to_string().into())
            .collect();
        let has_parts = !node
            .find_children_ex("*")
            .type_("FlankObjective")
            .owned(false)
            .done()
            .is_empty();
        let mut problems = vec![
            objective.lacks().map(|what| format!("Set its {what}.")),
            (objective.kind.is_group() && !has_parts)
                .then(|| "Add its parts as FlankObjective children.".into()),
            (!objective.kind.is_group() && has_parts)
                .then(|| "Make its kind All, Any or In Order, or move its parts out of it.".into()),
        ];
        problems.extend(
            self.paths
                .iter_shared()
                .map(|path| broken(&node, "targets", &path)),
        );
        problems
    }
}

fixture!(FlankObjective {
    const IS_NAMED_BY_OTHERS: bool = true;
});
