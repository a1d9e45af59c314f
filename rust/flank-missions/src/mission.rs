//! The state of a mission, and its tick.

use std::collections::{BTreeMap, BTreeSet};

use flank_core::limits::{self, SECONDS};
use flank_core::{Invalid, Key, Name};
use flank_sim::{CustomFixture, ENTITIES, Kernel, Scratch, register};
use flank_world::tuning::{Any, Sound};
use serde::{Deserialize, Serialize};

use crate::layout::Layout;
use crate::players::Players;
use crate::trigger::TriggerState;
use crate::{Cutscene, Difficulty, MissionEvent, ObjectiveState, Report, Status};

/// The most flags that a mission has.
pub(crate) const FLAGS: usize = 4096;
/// How often it looks whether an enemy sees a player, in a second.
const LOOKS_PER_SECOND: f32 = 10.0;

flank_world::tuning! {
    /// The terms of a level's mission. Objectives work without it, but then nothing ends the mission when its players fall.
    Operation {
        /// The players' team.
        team: i32 = 0, Any;
        /// Whether it fails when every player is dead or down at once, and no companion can revive one.
        fails_on_wipe: bool = true, Any;
        /// The time that earns a point of the rating. With 0 any does.
        par_seconds: f32 = 0.0, SECONDS;
        /// Whether the rating is for staying unseen and hiding bodies. If not, it is for not going down.
        is_stealthy: bool = false, Any;
        /// How hard it is. A campaign's difficulty comes on top of this.
        #[serde(default)]
        difficulty: Difficulty = Difficulty::default(), Sound;
    }
}

impl CustomFixture for Operation {
    const NAME: &'static str = "operation";
}

register!(fixture Operation);

/// How far a level's mission has got.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mission {
    pub(crate) status: Status,
    /// The tick of the simulation at which the mission's own was 0. A cutscene moves it on.
    pub(crate) origin: u64,
    /// In the order of the keys, as the layout has them.
    pub(crate) objectives: Vec<(Key, ObjectiveState)>,
    pub(crate) triggers: Vec<(Key, TriggerState)>,
    pub(crate) flags: BTreeMap<Name, i64>,
    /// How often each usable thing has been used.
    pub(crate) uses: BTreeMap<Key, u32>,
    pub(crate) cutscene: Option<Cutscene>,
    pub(crate) report: Report,
    /// The players who have gone down, and have neither died nor been revived since.
    pub(crate) downed: BTreeSet<Key>,
    pub(crate) is_seen: bool,
    /// The mission's tick at which an enemy's alarm last went on.
    pub(crate) latest_alarm: Option<u64>,
    /// What its campaign has set.
    pub(crate) difficulty: Difficulty,
    pub(crate) is_endurance: bool,
    /// In a round of a match, the team that plays the part of team 0.
    pub(crate) attackers: Option<i32>,
    /// How hard the enemy presses the players, in tenths.
    pub(crate) threat: u8,
    #[serde(skip)]
    pub(crate) cache: Scratch<Cache>,
}

/// What follows from the level and the state.
#[derive(Default)]
pub(crate) struct Cache {
    /// `None` after the fixtures have changed.
    pub layout: Option<Layout>,
    pub players: Players,
    /// Whether nothing has happened since the targets, items and flags were last looked at.
    pub is_quiet: bool,
    /// The end of the events that the step has heard before it is their turn.
    pub heard_to: usize,
}

/// A mission while it is worked on. It is out of the simulation for that time.
pub(crate) struct Run<'a> {
    pub sim: &'a mut Kernel,
    pub mission: &'a mut Mission,
    pub layout: &'a Layout,
    pub players: &'a Players,
    /// Whether an objective or a flag has changed.
    pub has_changed: bool,
    /// The groups whose parts are being started.
    pub starting: Vec<usize>,
}

impl Mission {
    /// Whether it has started, and how it has ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Its tally so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The value of a flag. One that was never set has 0.
    pub fn flag(&self, name: impl Into<Name>) -> i64 {
        self.flags.get(&name.into()).copied().unwrap_or(0)
    }

    /// Each flag that is not 0.
    pub fn flags(&self) -> impl Iterator<Item = (&Name, i64)> {
        self.flags.iter().map(|(name, value)| (name, *value))
    }

    /// Whether endless waves have taken the place of its objectives and triggers.
    pub fn is_endurance(&self) -> bool {
        self.is_endurance
    }

    /// The cutscene that holds everyone.
    pub fn cutscene(&self) -> Option<&Cutscene> {
        self.cutscene.as_ref()
    }

    /// How far an objective has got. `None` until the tick after it was placed.
    pub fn objective(&self, key: &Key) -> Option<&ObjectiveState> {
        Some(&self.objectives[self.place_of(key)?].1)
    }

    /// How often a trigger has fired.
    pub fn times_fired(&self, key: &Key) -> u32 {
        self.place_of_trigger(key)
            .map_or(0, |place| self.triggers[place].1.fired)
    }

    pub(crate) fn place_of_trigger(&self, key: &Key) -> Option<usize> {
        self.triggers
            .binary_search_by(|(other, _)| other.cmp(key))
            .ok()
    }

    /// Whether a thing has been used since an objective started.
    pub(crate) fn has_used(&self, at: usize, usable: &Key) -> bool {
        self.uses.get(usable) > self.objectives[at].1.earlier_uses.get(usable)
    }

    pub(crate) fn place_of(&self, key: &Key) -> Option<usize> {
        self.objectives
            .binary_search_by(|(other, _)| other.cmp(key))
            .ok()
    }

    /// The ticks that it has run, without its cutscenes.
    pub(crate) fn ticks(&self, sim: &Kernel) -> u64 {
        let now = self
            .cutscene
            .as_ref()
            .map_or(sim.tick, |cutscene| cutscene.since);
        now.saturating_sub(self.origin)
    }

    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        limits::count(
            "the number of objectives",
            self.objectives.len(),
            0..=ENTITIES,
        )?;
        flank_core::Validate::validate(&self.difficulty)?;
        limits::count("the number of triggers", self.triggers.len(), 0..=ENTITIES)?;
        limits::count("the number of flags", self.flags.len(), 0..=FLAGS)?;
        limits::count(
            "the number of things that were used",
            self.uses.len(),
            0..=ENTITIES,
        )?;
        let is_sorted = self.objectives.is_sorted_by(|a, b| a.0 < b.0)
            && self.triggers.is_sorted_by(|a, b| a.0 < b.0);
        is_sorted.then_some(()).ok_or_else(|| {
            Invalid::new(
                "the objectives",
                "out of order",
                "in the order of their keys",
            )
        })
    }
}

/// Works on the mission, with its caches up to date.
pub(crate) fn with_run<R>(sim: &mut Kernel, work: impl FnOnce(&mut Run, bool) -> R) -> R {
    let mut mission = std::mem::take(sim.state_mut::<Mission>());
    let mut cache = std::mem::take(&mut *mission.cache);
    let is_new = cache.layout.is_none();
    let layout = cache
        .layout
        .get_or_insert_with(|| Layout::of(sim, &mut mission));
    let has_others = cache.players.refresh(sim, layout, is_new);
    let mut run = Run {
        sim,
        mission: &mut mission,
        layout,
        players: &cache.players,
        has_changed: false,
        starting: Vec::new(),
    };
    if is_new {
        run.take_in_layout();
    }
    let result = work(&mut run, is_new || has_others || !cache.is_quiet);
    cache.is_quiet &= !run.has_changed && !is_new && !has_others;
    *mission.cache = cache;
    *sim.state_mut() = mission;
    result
}

pub(crate) fn step(sim: &mut Kernel) {
    if Layout::is_empty(sim) && sim.state::<Mission>().status == Status::Waiting {
        return;
    }
    let has_changed = with_run(sim, |run, has_news| {
        run.step(has_news);
        run.has_changed
    });
    sim.state_mut::<Mission>().cache.is_quiet = !has_changed;
}

impl Run<'_> {
    pub fn now(&self) -> u64 {
        self.mission.ticks(self.sim)
    }

    /// Whether some seconds have passed since a tick of the mission's.
    #[inline]
    pub fn has_passed(&self, seconds: f32, since: u64, now: u64) -> bool {
        now.saturating_sub(since) as f32 + 0.5
            >= seconds * self.sim.settings.tick_rate.per_second() as f32
    }

    fn step(&mut self, has_news: bool) {
        let operation = &self.layout.operation;
        // A server waits for its first player.
        let is_ready =
            || !self.layout.has_operation || self.players.of(operation.team).next().is_some();
        // A match begins it with each round.
        if self.mission.status == Status::Waiting && self.mission.attackers.is_none() && is_ready()
        {
            self.begin();
        }
        if self.step_cutscene() || self.mission.status != Status::Active {
            return;
        }
        let has_news = self.notice_being_seen() || has_news;
        if has_news {
            self.note_deaths();
        }
        if !self.mission.is_endurance {
            self.step_goals(has_news || self.has_changed);
            self.step_triggers(has_news || self.has_changed);
        }
        if self.mission.cutscene.is_none() {
            self.judge(has_news || self.has_changed);
        }
    }

    pub fn begin(&mut self) {
        (self.mission.status, self.mission.origin) = (Status::Active, self.sim.tick);
        self.sim.raise(MissionEvent::Started);
        self.take_in_layout();
    }

    pub fn is_time_to_look(&self) -> bool {
        let clock = self.sim.clock();
        clock.is_turn(0, clock.interval(LOOKS_PER_SECOND))
    }

    /// Says whether the players have just been seen.
    fn notice_being_seen(&mut self) -> bool {
        if !self.is_time_to_look() {
            return false;
        }
        self.mission.threat = crate::intensity::threat(self.sim, self.layout.operation.team);
        self.mission.report.waves = crate::endurance::wave(self.sim).max(self.mission.report.waves);
        let is_seen = self.players.are_seen(self.sim, self.layout.operation.team);
        let is_new = !std::mem::replace(&mut self.mission.is_seen, is_seen) && is_seen;
        self.mission.report.times_seen =
            self.mission.report.times_seen.saturating_add(is_new.into());
        is_new
    }

    /// The mission is a group of all the objectives that are in no other.
    fn judge(&mut self, has_news: bool) {
        let operation = &self.layout.operation;
        let mut players = self.players.of(operation.team).peekable();
        let can_wipe = self.layout.has_operation
            && operation.fails_on_wipe
            && self.mission.attackers.is_none();
        if can_wipe
            && players.peek().is_some()
            && players.all(|player| !player.stands)
            && !self.players.can_be_revived(self.sim, operation.team)
        {
            return self.end(false);
        }
        if let Some(has_succeeded) = (has_news && !self.mission.is_endurance)
            .then(|| self.outcome_of_all(&self.layout.roots))
            .flatten()
        {
            self.end(has_succeeded);
        }
    }

    pub fn end(&mut self, has_succeeded: bool) {
        if self.mission.status != Status::Active {
            return;
        }
        self.end_cutscene();
        self.close_parts(&self.layout.roots, has_succeeded);
        let optional =
            (0..self.layout.objectives.len()).filter(|at| self.layout.objectives[*at].is_optional);
        let done = optional
            .clone()
            .filter(|at| self.status(*at) == Status::Done)
            .count();
        let seconds = self.now() as f32 * self.sim.settings.tick_rate.dt();
        let report = &mut self.mission.report;
        (report.seconds, report.optional_done, report.optional_count) =
            (seconds, done as u32, optional.count() as u32);
        report.rating = if has_succeeded {
            report.rate(&self.layout.operation)
        } else {
            0
        };
        self.mission.status = if has_succeeded {
            Status::Done
        } else {
            Status::Failed
        };
        self.sim.raise(MissionEvent::Ended(has_succeeded));
    }

    pub fn set_flag(&mut self, name: &Name, value: i64) -> Result<(), Invalid> {
        let flags = &mut self.mission.flags;
        if flags.get(name).copied().unwrap_or(0) == value {
            return Ok(());
        }
        if value == 0 {
            flags.remove(name);
        } else {
            limits::count(
                "the number of flags",
                flags.len() + usize::from(!flags.contains_key(name)),
                0..=FLAGS,
            )?;
            flags.insert(name.clone(), value);
        }
        self.has_changed = true;
        self.sim
            .raise(MissionEvent::FlagChanged(name.clone(), value));
        Ok(())
    }
}
