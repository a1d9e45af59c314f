//! Triggers: when something comes true, they do their actions.

use flank_core::limits::SECONDS;
use flank_core::{Key, Name};
use flank_sim::{CustomFixture, register};
use flank_world::tuning::{Any, METRES, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::goals::fate_of;
use crate::mission::Run;
use crate::objective::is_in_area;
use crate::{Action, MissionEvent, Status};

/// What a trigger waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Condition {
    /// A player who stands enters its area.
    #[default]
    Area,
    /// Its target is down: an actor, a prop, or the last wave of a spawner.
    Death,
    /// An enemy's alarm goes on.
    Alarm,
    /// The objective that is its target starts.
    ObjectiveStarted,
    /// That objective is done.
    ObjectiveDone,
    /// That objective fails.
    ObjectiveFailed,
    /// Its flag is at least its value.
    Flag,
    /// The mission has run for its seconds.
    Time,
    /// The usable thing that is its target is used.
    Used,
}

impl Condition {
    /// Whether it is about a target.
    pub fn needs_target(self) -> bool {
        !matches!(self, Self::Area | Self::Alarm | Self::Flag | Self::Time)
    }
}

flank_world::tuning! {
    /// Joins a condition to some actions.
    Trigger {
        /// What it waits for.
        condition: Condition = Condition::Area, Any;
        /// The middle of its area.
        position: Vec3 = Vec3::ZERO, Sound;
        /// The size of its area, which is an upright cylinder.
        radius: f32 = 3.0, METRES;
        /// The team whose players set off its area.
        team: i32 = 0, Any;
        /// The actor, prop, spawner, objective or usable thing that its condition is about.
        target: Option<Key> = None, Sound;
        /// The flag that it waits for. With any other condition, it works only while this flag is at least its value.
        flag: Option<Name> = None, Sound;
        /// What that flag must be at least.
        flag_value: i64 = 1, Any;
        /// The time of the mission that it waits for. If it repeats, that is its period.
        seconds: f32 = 0.0, SECONDS;
        /// From its condition to its actions.
        delay_seconds: f32 = 0.0, SECONDS;
        /// Whether it fires each time that its condition comes true. If not, it fires once.
        repeats: bool = false, Any;
        /// What it does, in order.
        actions: Vec<Action> = Vec::new(), Sound;
    }
}

impl Trigger {
    /// Whether its condition is something that happens, and not something that is so for a time.
    fn is_counted(&self) -> bool {
        matches!(self.condition, Condition::Alarm | Condition::Used)
            || (self.condition == Condition::Time && self.repeats)
    }
}

impl CustomFixture for Trigger {
    const NAME: &'static str = "trigger";
}

register!(fixture Trigger);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TriggerState {
    pub fired: u32,
    /// Its condition's reading when it last looked. It is set off when that goes up.
    reading: u32,
    /// The mission's tick at which it was set off, until its delay is over.
    since: Option<u64>,
}

impl Run<'_> {
    /// How often a condition has happened, or else 1 while it holds.
    #[inline]
    fn read(&self, trigger: &Trigger, now: u64) -> u32 {
        let target = trigger.target.as_ref();
        let status = || Some(self.mission.objective(target?)?.status);
        match trigger.condition {
            Condition::Area => {
                let mut players = self.players.standing(trigger.team);
                players
                    .any(|player| is_in_area(trigger.position, trigger.radius, player.feet))
                    .into()
            }
            Condition::Death => target
                .and_then(|key| fate_of(self.sim, key))
                .is_some_and(|fate| fate.is_down)
                .into(),
            Condition::Alarm => self.mission.report.alarms,
            Condition::ObjectiveStarted => status()
                .is_some_and(|it| !matches!(it, Status::Waiting | Status::Skipped))
                .into(),
            Condition::ObjectiveDone => (status() == Some(Status::Done)).into(),
            Condition::ObjectiveFailed => (status() == Some(Status::Failed)).into(),
            Condition::Flag => 1,
            Condition::Time => {
                let period = (trigger.seconds * self.sim.settings.tick_rate.per_second() as f32)
                    .round() as u64;
                now.checked_div(period).map_or(1, |count| count as u32)
            }
            Condition::Used => target
                .and_then(|key| self.mission.uses.get(key))
                .copied()
                .unwrap_or(0),
        }
    }

    pub fn step_triggers(&mut self, has_news: bool) {
        let now = self.now();
        for (at, trigger) in self.layout.triggers.iter().enumerate() {
            let state = &self.mission.triggers[at].1;
            let is_armed = trigger.repeats || (state.fired == 0 && state.since.is_none());
            if is_armed
                && (has_news
                    || self.has_changed
                    || matches!(trigger.condition, Condition::Area | Condition::Time))
            {
                self.watch(at, trigger, now);
            }
            let since = self.mission.triggers[at].1.since;
            if since.is_some_and(|since| self.has_passed(trigger.delay_seconds, since, now)) {
                self.fire(at);
            }
        }
    }

    #[inline]
    fn watch(&mut self, at: usize, trigger: &Trigger, now: u64) {
        let reading = self.read(trigger, now);
        if reading == 0 && self.mission.triggers[at].1.reading == 0 {
            return;
        }
        let is_open = trigger
            .flag
            .as_ref()
            .map_or(trigger.condition != Condition::Flag, |flag| {
                self.mission.flag(flag.clone()) >= trigger.flag_value
            });
        // What holds when the flag is set counts then. What has happened before that never does.
        let reading = if is_open || trigger.is_counted() {
            reading
        } else {
            0
        };
        let state = &mut self.mission.triggers[at].1;
        if std::mem::replace(&mut state.reading, reading) < reading && is_open {
            state.since.get_or_insert(now);
        }
    }

    /// Does a trigger's actions now, or else when the cutscene that is under way is over.
    pub fn fire(&mut self, at: usize) {
        let now = self.now();
        let (key, state) = &mut self.mission.triggers[at];
        if self.mission.cutscene.is_some() {
            state.since.get_or_insert(now);
            return;
        }
        (state.fired, state.since) = (state.fired.saturating_add(1), None);
        let key = key.clone();
        self.sim.raise(MissionEvent::TriggerFired(key.clone()));
        self.perform_from(&key, 0);
    }

    /// Does a trigger's actions from one on, as far as the next cutscene.
    pub fn perform_from(&mut self, trigger: &Key, first: usize) -> Option<()> {
        let actions = &self.layout.triggers[self.mission.place_of_trigger(trigger)?].actions;
        for (index, action) in (0..).zip(actions).skip(first) {
            if self.mission.cutscene.is_none() {
                self.perform(trigger, index, action);
            }
        }
        Some(())
    }
}
