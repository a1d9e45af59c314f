//! What a trigger does.

use flank_combat::Damage;
use flank_core::limits::SECONDS;
use flank_core::{Key, Name};
use flank_sim::{Change, Command, CommandError};
use flank_world::tuning::{Any, METRES, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::mission::Run;
use crate::objective::is_in_area;
use crate::{Director, Fault, MissionEvent, Status, director};

/// The kind of damage that a trap deals.
pub(crate) const ACCIDENT: Name = Name::fixed("accident");
/// How long a line is shown at least, and for each letter, in seconds.
const READING: (f32, f32) = (1.5, 0.06);

pub(crate) fn reading_seconds(text: &str) -> f32 {
    READING.0 + READING.1 * text.chars().count() as f32
}

/// What an action does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ActionKind {
    /// Tells the players its text.
    #[default]
    Announce,
    /// Has its target, if it has one, say its text.
    Say,
    /// Starts its target: a spawner, a director or an objective. It enables a usable thing.
    Start,
    /// Stops a spawner or a director, or disables a usable thing.
    Stop,
    /// Unlocks a mover, and sends it to its far end.
    Open,
    /// Sends a mover back.
    Close,
    /// Sets its flag to its value.
    SetFlag,
    /// Adds its value to its flag.
    AddToFlag,
    /// Has the objective that is its target be done.
    Complete,
    /// Has that objective fail.
    Fail,
    /// Marks a moment to return to.
    Checkpoint,
    /// Holds everyone still for its seconds, while the game shows something. The actions after it wait for its end.
    Cutscene,
    /// Kills whoever is in its area, with nobody to blame.
    Crush,
    /// Ends the mission as a success.
    Win,
    /// Ends it as a failure.
    Lose,
    /// Changes nothing. The game shows something for it, such as an animation.
    Show,
}

impl ActionKind {
    /// Whether it is done to a target.
    pub fn needs_target(self) -> bool {
        matches!(
            self,
            Self::Start | Self::Stop | Self::Open | Self::Close | Self::Complete | Self::Fail
        )
    }

    /// Whether it is about a flag.
    pub fn needs_flag(self) -> bool {
        matches!(self, Self::SetFlag | Self::AddToFlag)
    }
}

flank_world::tuning! {
    /// One thing that a trigger does.
    Action {
        /// What that is.
        kind: ActionKind = ActionKind::Announce, Any;
        /// What it is done to, or who speaks.
        target: Option<Key> = None, Sound;
        /// What is announced or said.
        text: String = String::new(), Sound;
        /// The flag that it changes.
        flag: Option<Name> = None, Sound;
        /// What it sets that to, or adds.
        value: i64 = 1, Any;
        /// The length of a cutscene or a line. With 0, a line lasts as long as reading it takes.
        seconds: f32 = 0.0, SECONDS;
        /// The middle of the area that it crushes.
        position: Vec3 = Vec3::ZERO, Sound;
        /// The size of that.
        radius: f32 = 1.5, METRES;
    }
}

/// A cutscene that is under way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cutscene {
    /// The trigger that has begun it.
    pub trigger: Key,
    /// The index of its action there.
    pub action: u32,
    /// The tick at which it began.
    pub since: u64,
    /// The tick at which it ends.
    pub until: u64,
}

impl Run<'_> {
    pub fn perform(&mut self, trigger: &Key, index: u32, action: &Action) {
        if let Err(error) = self.try_action(trigger, index, action) {
            let fault = Fault::Action(trigger.clone(), index, error.to_string());
            self.sim.raise(MissionEvent::Faulted(fault));
        }
    }

    fn try_action(
        &mut self,
        trigger: &Key,
        index: u32,
        action: &Action,
    ) -> Result<(), CommandError> {
        let target = || {
            action
                .target
                .as_ref()
                .ok_or_else(|| CommandError::unknown("target", "set"))
        };
        let flag = || {
            action
                .flag
                .as_ref()
                .ok_or_else(|| CommandError::unknown("flag", "set"))
        };
        match action.kind {
            ActionKind::Announce => self.sim.raise(MissionEvent::Announced(action.text.clone())),
            ActionKind::Say => self.say(action),
            ActionKind::Start => self.switch(target()?, true)?,
            ActionKind::Stop => self.switch(target()?, false)?,
            ActionKind::Open => {
                self.sim
                    .enact(Command::LockMover(target()?.clone(), false))?;
                self.sim
                    .enact(Command::SendMover(target()?.clone(), true))?;
            }
            ActionKind::Close => self
                .sim
                .enact(Command::SendMover(target()?.clone(), false))?,
            ActionKind::SetFlag => self.set_flag(flag()?, action.value)?,
            ActionKind::AddToFlag => self.set_flag(
                flag()?,
                self.mission
                    .flag(flag()?.clone())
                    .saturating_add(action.value),
            )?,
            ActionKind::Complete => self.finish(self.find(target()?)?, true),
            ActionKind::Fail => self.finish(self.find(target()?)?, false),
            ActionKind::Checkpoint => self.sim.raise(MissionEvent::Checkpoint),
            ActionKind::Cutscene if self.mission.status != Status::Active => {}
            ActionKind::Cutscene => self.begin_cutscene(trigger, index, action.seconds),
            ActionKind::Crush => self.crush(action)?,
            ActionKind::Win => self.end(true),
            ActionKind::Lose => self.end(false),
            ActionKind::Show => {}
        }
        Ok(())
    }

    pub fn find(&self, key: &Key) -> Result<usize, CommandError> {
        self.mission
            .place_of(key)
            .ok_or_else(|| CommandError::unknown("objective", key))
    }

    /// The dead say nothing.
    fn say(&mut self, action: &Action) {
        let speaker = action
            .target
            .as_ref()
            .and_then(|key| self.sim.find_actor(key));
        let is_lost = action
            .target
            .as_ref()
            .is_some_and(|key| crate::carry_over::is_lost(self.sim, key));
        if !is_lost && speaker.is_none_or(|(_, speaker)| speaker.is_alive()) {
            let seconds = if action.seconds > 0.0 {
                action.seconds
            } else {
                reading_seconds(&action.text)
            };
            self.sim.raise(MissionEvent::Said(
                action.target.clone(),
                action.text.clone(),
                seconds,
            ));
        }
    }

    fn switch(&mut self, key: &Key, is_on: bool) -> Result<(), CommandError> {
        use flank_combat_ai::{Directive, Spawner};
        let fixtures = &self.sim.fixtures;
        if fixtures.find::<Spawner>(key).is_some() {
            let directive = if is_on {
                Directive::StartSpawner(key.clone())
            } else {
                Directive::StopSpawner(key.clone(), false)
            };
            self.sim.enact(directive.into())
        } else if fixtures.find::<Director>(key).is_some() {
            director::switch(self.sim, key, is_on)
        } else if let Some(at) = self.mission.place_of(key).filter(|_| is_on) {
            self.start(at);
            Ok(())
        } else if fixtures.find::<flank_gear::Usable>(key).is_some() {
            self.sim
                .enact(flank_gear::Directive::EnableUsable(key.clone(), is_on).into())
        } else {
            Err(CommandError::unknown(
                "spawner, director, objective or usable thing",
                key,
            ))
        }
    }

    fn crush(&mut self, action: &Action) -> Result<(), CommandError> {
        let victims = self.sim.actors().filter(|(.., actor)| {
            actor.is_alive() && is_in_area(action.position, action.radius, actor.position())
        });
        for (key, position) in victims
            .map(|(_, key, actor)| (key.clone(), actor.position()))
            .collect::<Vec<_>>()
        {
            let mut damage = Damage::new(1e6);
            (damage.kind, damage.position, damage.direction) = (ACCIDENT, position, Vec3::NEG_Y);
            self.sim
                .enact(Command::Actor(key, Change::Damage(damage)))?;
        }
        Ok(())
    }

    fn begin_cutscene(&mut self, trigger: &Key, action: u32, seconds: f32) {
        let (since, until) = (self.sim.tick, self.sim.clock().after(seconds));
        self.mission.cutscene = Some(Cutscene {
            trigger: trigger.clone(),
            action,
            since,
            until,
        });
        self.sim
            .raise(MissionEvent::CutsceneStarted(trigger.clone(), action));
        self.freeze(true);
    }

    /// Says whether one is under way.
    pub fn step_cutscene(&mut self) -> bool {
        let Some(cutscene) = &self.mission.cutscene else {
            return false;
        };
        if self.sim.tick >= cutscene.until {
            let (trigger, next) = (
                cutscene.trigger.clone(),
                (cutscene.action as usize).saturating_add(1),
            );
            self.end_cutscene();
            self.perform_from(&trigger, next);
        } else {
            // Someone may have joined.
            self.freeze(true);
        }
        true
    }

    pub fn end_cutscene(&mut self) {
        if let Some(cutscene) = self.mission.cutscene.take() {
            self.mission.origin = self
                .mission
                .origin
                .saturating_add(self.sim.tick.saturating_sub(cutscene.since));
            self.has_changed = true;
            self.freeze(false);
            self.sim.raise(MissionEvent::CutsceneEnded(
                cutscene.trigger,
                cutscene.action,
            ));
        }
    }

    fn freeze(&mut self, is_frozen: bool) {
        let events = &mut self.sim.events;
        self.sim
            .actors
            .for_each(|id, _, actor| actor.freeze(id, is_frozen, events));
    }
}
