//! The node that joins a condition to some actions.

use flank::Fixture;
use flank::missions::{Condition, Directive, Trigger};
use flank::prelude::*;
use godot::prelude::*;

use super::MissionNode;
use super::action::FlankLevelAction;
use super::plugin::MissionsPlugin;
use super::targets::{Targets, broken};
use crate::bridge::FixtureKeys;
use crate::enums::Choice;
use crate::nodes::fixture::{FixtureLink, children};

flank_class! {
    /// Waits for something to happen in a level, and then does its [FlankLevelAction] children in order.
    ///
    /// The server decides when it fires. How often it has is saved, and clients get that.
    class FlankLevelTrigger: Node3D {
        rules: Trigger,
        path: NodePath,
        keys: Targets,
        pub(super) fixture_link: FixtureLink,
    }
    tuning {
        /// What it waits for.
        #[export]
        condition: Choice<Condition> => rules.condition;
        /// The actor, prop, spawner, objective or usable thing that its condition is about.
        #[export]
        target: NodePath => path;
        /// The team whose players set off its area.
        #[export(range = (0.0, 16.0, 1.0, or_greater))]
        team: i64 => rules.team;
        /// The size of its area, which is an upright cylinder.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// The flag that it waits for. With any other condition, it works only while this flag is at least its value.
        #[export]
        flag: StringName => rules.flag;
        /// The time of the mission that it waits for. If it repeats, that is its period.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// From its condition to its actions.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        delay_seconds: f32 => rules.delay_seconds;
        /// Whether it fires each time that its condition comes true. If not, it fires once.
        #[export]
        repeats: bool => rules.repeats;
        /// What [member flag] must be at least.
        #[export]
        flag_value: i64 => rules.flag_value;
    }
    readings {
        /// How often it has fired.
        times_fired: i64 => |this| Self::ask(this, |sim, key| sim.operation().times_fired(key)).into();
    }
    enums {
        Condition {
            /// A player who stands enters its area.
            CONDITION_AREA = 0 => Area;
            /// Its target is down: an actor, a prop, or the last wave of a spawner.
            CONDITION_DEATH = 1 => Death;
            /// An enemy's alarm goes on.
            CONDITION_ALARM = 2 => Alarm;
            /// The objective that is its target starts.
            CONDITION_OBJECTIVE_STARTED = 3 => ObjectiveStarted;
            /// That objective is done.
            CONDITION_OBJECTIVE_DONE = 4 => ObjectiveDone;
            /// That objective fails.
            CONDITION_OBJECTIVE_FAILED = 5 => ObjectiveFailed;
            /// Its flag is at least its value.
            CONDITION_FLAG = 6 => Flag;
            /// The mission has run for its seconds.
            CONDITION_TIME = 7 => Time;
            /// The usable thing that is its target is used.
            CONDITION_USED = 8 => Used;
        }
    }
    signals {
        /// It has begun its actions. This comes on every machine.
        fired();
    }
}

#[flank_api(secondary)]
impl FlankLevelTrigger {
    /// Does its actions now, whatever its condition.
    #[func(gd_self)]
    fn fire(this: Gd<Self>) {
        Self::direct(&this, Directive::Fire);
    }
}

impl FlankLevelTrigger {
    fn build(&self, keys: FixtureKeys) -> Fixture {
        let (node, mut trigger) = (self.node(), self.rules.clone());
        let owner = (&node, &self.fixture_link);
        trigger.position = self.pose().position;
        trigger.target = self.keys.key(owner, &node, &self.path, keys);
        for (index, action) in (0..).zip(children::<FlankLevelAction>(&node)) {
            trigger.actions.push(action.bind().build(owner, keys));
            if let Some((bridge, key)) = self
                .fixture_link
                .bridge()
                .zip(keys(&node))
                .filter(|_| action.bind().clip().is_some())
            {
                bridge
                    .plugin::<MissionsPlugin>()
                    .stage
                    .watch(&action, key, index);
            }
        }
        Fixture::new(trigger)
    }

    fn problems(&self) -> [Option<String>; 3] {
        let condition = self.rules.condition;
        [
            (condition.needs_target() && self.path.is_empty()).then(|| "Set its target.".into()),
            (condition == Condition::Flag && self.rules.flag.is_none())
                .then(|| "Set its flag.".into()),
            broken(&self.node(), "target", &self.path),
        ]
    }
}

fixture!(FlankLevelTrigger);
