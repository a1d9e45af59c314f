//! What can be asked of a mission from outside.

use flank_core::{Invalid, Key, Name, Validate};
use flank_sim::{Command, CommandError, Kernel};
use serde::{Deserialize, Serialize};

use crate::mission::{Run, with_run};
use crate::{Briefing, CarryOver, Difficulty, Mission, Status, carry_over, director};

/// A change to a mission from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Starts an objective that is waiting.
    Start(Key),
    /// Has an objective be done, or with `false` fail, unless it is over.
    Finish(Key, bool),
    /// Sets what an objective of a game's own has so far, and what it needs. It is done when that is enough.
    SetCount(Key, u32, u32),
    /// Does a trigger's actions now, whatever its condition.
    Fire(Key),
    /// Sets a flag.
    SetFlag(Name, i64),
    /// Ends the cutscene that is under way, in the next tick.
    SkipCutscene,
    /// Ends the mission, with `true` as a success.
    End(bool),
    /// Starts or stops a director.
    SwitchDirector(Key, bool),
    /// Gives a mission that has yet to start what its campaign has for it.
    Brief(Box<Briefing>),
    /// Replaces the difficulty of that briefing.
    SetDifficulty(Difficulty),
    /// Takes a player out. Another gets the items that the mission needs, and an actor who comes with the same key gets the rest back.
    Leave(Key),
}

impl From<Directive> for Command {
    fn from(directive: Directive) -> Self {
        Self::for_plugin::<Mission>(directive)
    }
}

pub(crate) fn direct(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
    let is_briefing = matches!(directive, Directive::Brief(_));
    with_run(sim, |run, _| run.direct(directive))?;
    // It may have taken the targets of objectives away.
    sim.state_mut::<Mission>()
        .cache
        .layout
        .take_if(|_| is_briefing);
    Ok(())
}

impl Run<'_> {
    fn direct(&mut self, directive: Directive) -> Result<(), CommandError> {
        match directive {
            Directive::SetFlag(name, value) => {
                name.validate("flag")?;
                self.set_flag(&name, value)?;
            }
            Directive::SkipCutscene => self
                .mission
                .cutscene
                .iter_mut()
                .for_each(|it| it.until = self.sim.tick),
            Directive::Brief(briefing) => self.brief(*briefing)?,
            Directive::SetDifficulty(difficulty) => {
                difficulty.validate()?;
                self.mission.difficulty = difficulty;
            }
            Directive::Leave(key) => carry_over::leave(self.sim, &key)?,
            Directive::SwitchDirector(key, is_on) => director::switch(self.sim, &key, is_on)?,
            Directive::Start(key) => {
                let at = self.find(&key)?;
                self.begin_early();
                self.start(at);
            }
            Directive::Finish(key, has_succeeded) => {
                let at = self.find(&key)?;
                self.begin_early();
                self.finish(at, has_succeeded);
            }
            Directive::SetCount(key, count, needed) => {
                let at = self.find(&key)?;
                self.begin_early();
                if self.status(at).is_over() {
                    return Ok(());
                }
                let state = &mut self.mission.objectives[at].1;
                (state.count, state.needed) = (count.min(needed), needed);
                if count >= needed {
                    self.finish(at, true);
                }
            }
            Directive::Fire(key) => {
                let at = self
                    .mission
                    .place_of_trigger(&key)
                    .ok_or_else(|| CommandError::unknown("trigger", &key))?;
                self.require_running()?;
                self.fire(at);
            }
            Directive::End(has_succeeded) => {
                self.require_running()?;
                self.end(has_succeeded);
            }
        }
        Ok(())
    }

    fn brief(&mut self, briefing: Briefing) -> Result<(), Invalid> {
        briefing.validate()?;
        if self.mission.status != Status::Waiting {
            return Err(Invalid::new(
                "the mission",
                "under way",
                "one that has yet to start",
            ));
        }
        self.mission.flags = briefing.flags;
        self.mission.flags.retain(|_, value| *value != 0);
        self.mission.difficulty = briefing.difficulty;
        self.mission.is_endurance = briefing.is_endurance;
        *self.sim.state_mut() = CarryOver {
            absent: briefing.party,
            ..CarryOver::default()
        };
        carry_over::welcome(self.sim);
        Ok(())
    }

    /// A mission that has yet to have its first tick begins now.
    fn begin_early(&mut self) {
        if self.mission.status == Status::Waiting {
            self.begin();
        }
    }

    fn require_running(&mut self) -> Result<(), Invalid> {
        self.begin_early();
        let is_running = self.mission.status == Status::Active;
        is_running
            .then_some(())
            .ok_or_else(|| Invalid::new("the mission", "over", "under way"))
    }
}
