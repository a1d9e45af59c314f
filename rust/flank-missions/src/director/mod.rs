//! The director paces a fight against the computer by the stress of its players.

mod places;
mod supplies;

use std::collections::BTreeMap;
use std::ops::Range;

use flank_combat_ai::{CombatQueries, Reinforcements, WaveEntry, WaveQueue};
use flank_core::limits::{self, SECONDS};
use flank_core::{Invalid, Key, Random};
use flank_sim::{
    Callbacks, CommandError, CustomEvent, CustomFixture, ENTITIES, Event, Kernel, Plugin, Scratch,
    Stage, TickStep, register,
};
use flank_world::tuning::{Any, METRES, SHARE, Sound};
use serde::{Deserialize, Serialize};

use crate::players::Players;
use crate::{MissionQueries, Objective, Status};

/// The stress of losing all of one's health.
const WOUND: f32 = 1.5;
/// The stress of an enemy's death at arm's length. It falls to nothing at this distance, in metres.
const KILL: (f32, f32) = (0.15, 20.0);
/// The stress of each second in which an enemy has one in view, and what each other second takes away.
const PRESSURE: f32 = 0.02;
const CALMING: f32 = 0.04;
/// A fade ends when everyone's stress is under this share of the peak's.
const CALM_SHARE: f32 = 0.4;
/// The longest build-up of an endless wave.
const ENDLESS_WAVE_SECONDS: f32 = 60.0;
const CORPSE_SECONDS: f32 = 15.0;
const THOUGHTS_PER_SECOND: f32 = 10.0;

flank_world::tuning! {
    /// Sends enemies in a rhythm: it builds up, holds the peak, lets that fade, and gives a rest.
    Director {
        /// Whom it sends. Each build-up counts as the next wave, and the counts set how the kinds are mixed.
        entries: Vec<WaveEntry> = Vec::new(), Sound;
        /// The pickups that it keeps back. In a rest it puts out those that the players need.
        supplies: Vec<Key> = Vec::new(), Sound;
        /// The players' team.
        team: i32 = 0, Any;
        /// The most of its enemies who stand at once, against one player. Each further player adds half.
        max_alive: u32 = 4, 1..=1000;
        /// The time from one enemy to the next.
        interval_seconds: f32 = 3.0, SECONDS;
        /// The shortest walk from a player to where an enemy appears.
        least_distance: f32 = 15.0, METRES;
        /// The longest walk from the nearest player to there.
        most_distance: f32 = 45.0, 1.0..=1000.0;
        /// The stress of any one player at which the peak is reached.
        peak_stress: f32 = 0.8, SHARE;
        /// The shortest peak.
        least_peak_seconds: f32 = 3.0, SECONDS;
        /// The longest peak.
        most_peak_seconds: f32 = 5.0, SECONDS;
        /// The shortest rest.
        least_rest_seconds: f32 = 30.0, SECONDS;
        /// The longest rest.
        most_rest_seconds: f32 = 45.0, SECONDS;
        /// Whether it begins by itself.
        starts_by_itself: bool = true, Any;
    }
}

impl CustomFixture for Director {
    const NAME: &'static str = "director";
}

register!(fixture Director);

/// Where a director is in its rhythm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pace {
    /// It is not running.
    #[default]
    Stopped,
    /// It sends enemies until a player's stress peaks.
    BuildUp,
    /// It goes on sending them for a few seconds.
    Peak,
    /// It sends none, and waits for the fight to end.
    Fade,
    /// It sends none, and puts out supplies.
    Rest,
}

/// What a director reports. Each has its key first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DirectorEvent {
    /// It has taken up another pace.
    PaceChanged(Key, Pace),
    /// It has sent the actor of this key.
    Spawned(Key, Key),
    /// It has put out the pickup of this key.
    Supplied(Key, Key),
    /// It has stopped, since there are players on both sides. It would take a side between them.
    Refused(Key),
}

impl CustomEvent for DirectorEvent {
    const NAME: &'static str = "director";
}

register!(event DirectorEvent);

/// How far a director has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DirectorState {
    pace: Pace,
    /// Whether it has ever been started or stopped.
    is_switched: bool,
    /// The end of a peak, a rest, or the build-up of an endless wave.
    until: u64,
    /// When the next enemy is due.
    due: u64,
    wave: u32,
    queue: WaveQueue,
    sent: Reinforcements,
    stress: BTreeMap<Key, f32>,
}

impl DirectorState {
    /// Where it is in its rhythm.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// The highest stress of any player, from 0 to 1.
    pub fn intensity(&self) -> f32 {
        self.stress.values().copied().fold(0.0, f32::max)
    }

    /// How many build-ups it has begun.
    pub fn wave(&self) -> u32 {
        self.wave
    }

    /// The stress of one player.
    pub fn stress(&self, player: &Key) -> f32 {
        self.stress.get(player).copied().unwrap_or(0.0)
    }

    /// Each player with their stress.
    pub fn stresses(&self) -> impl Iterator<Item = (&Key, f32)> {
        self.stress.iter().map(|(player, stress)| (player, *stress))
    }

    /// The keys of those whom it has sent and not yet taken away.
    pub fn actors(&self) -> impl Iterator<Item = &Key> {
        self.sent.keys()
    }

    fn add_stress(&mut self, player: &Key, amount: f32) {
        if let Some(stress) = self.stress.get_mut(player) {
            *stress = (*stress + amount).clamp(0.0, 1.0);
        }
    }

    fn take_up(&mut self, sim: &mut Kernel, key: &Key, pace: Pace) {
        self.is_switched = true;
        if std::mem::replace(&mut self.pace, pace) != pace {
            self.wave = self.wave.saturating_add((pace == Pace::BuildUp).into());
            if pace == Pace::BuildUp {
                self.queue = WaveQueue::default();
                self.until = sim.clock().after(ENDLESS_WAVE_SECONDS);
            }
            sim.raise(DirectorEvent::PaceChanged(key.clone(), pace));
        }
    }

    /// Says whether an enemy has any player in view.
    fn feel(&mut self, sim: &Kernel, players: &Players, team: i32) -> bool {
        let seconds =
            sim.clock().interval(THOUGHTS_PER_SECOND) as f32 * sim.settings.tick_rate.dt();
        let fighters = sim.actors().filter_map(|(.., actor)| {
            actor
                .combatant()
                .filter(|it| it.sees_enemy() && !actor.is_down())
        });
        let watched: Vec<_> = fighters.filter_map(|it| it.enemy()).collect();
        let before = std::mem::take(&mut self.stress);
        let mut is_pressed = false;
        for (player, key) in players
            .of(team)
            .filter_map(|it| Some((it, sim.actor_key(it.id)?)))
        {
            let is_watched = watched.contains(&key);
            is_pressed |= is_watched;
            self.stress
                .insert(key.clone(), before.get(key).copied().unwrap_or(0.0));
            self.add_stress(
                key,
                seconds
                    * if is_watched && player.stands {
                        PRESSURE
                    } else {
                        -CALMING
                    },
            );
        }
        is_pressed
    }

    fn step(&mut self, sim: &mut Kernel, key: &Key, director: &Director, players: &Players) {
        let standing = self.sent.count_standing(sim, CORPSE_SECONDS);
        let count = players.of(director.team).count() as u32;
        let rules = sim.rules();
        if !self.is_switched && (director.starts_by_itself || rules.has_endless_waves) && count > 0
        {
            self.take_up(sim, key, Pace::BuildUp);
        }
        if self.pace == Pace::Stopped {
            return;
        }
        if has_rivals(sim, players, director.team) {
            self.take_up(sim, key, Pace::Stopped);
            return sim.raise(DirectorEvent::Refused(key.clone()));
        }
        let is_pressed = self.feel(sim, players, director.team);
        let mut random = Random::keyed(sim.settings.seed as u64, &[key.digest(), sim.tick]);
        if let Some(pace) = self.next_pace(sim, director, is_pressed) {
            let [least, most] = if pace == Pace::Peak {
                [director.least_peak_seconds, director.most_peak_seconds]
            } else {
                [director.least_rest_seconds, director.most_rest_seconds]
            };
            // It looks only ten times a second, and must not overrun the longest.
            let most = (most - THOUGHTS_PER_SECOND.recip()).max(least);
            self.until = sim.clock().after(least + (most - least) * random.unit());
            self.take_up(sim, key, pace);
            if pace == Pace::Rest {
                supplies::put_out(sim, key, director, players);
            }
        }
        // Endless waves grow by one enemy each.
        let growth = if rules.has_endless_waves {
            self.wave.saturating_sub(1)
        } else {
            0
        };
        let usual = (director.max_alive * (count + 1) / 2).saturating_add(growth);
        let has_room = (standing as f32) < usual as f32 * rules.wave_scale;
        if matches!(self.pace, Pace::BuildUp | Pace::Peak) && has_room && sim.tick >= self.due {
            self.send(sim, key, director, players, &mut random);
        }
    }

    fn next_pace(&self, sim: &Kernel, director: &Director, is_pressed: bool) -> Option<Pace> {
        let is_over = sim.tick >= self.until;
        match self.pace {
            Pace::BuildUp if self.intensity() >= director.peak_stress => Some(Pace::Peak),
            // Players who are never stressed must still get to the next wave.
            Pace::BuildUp if is_over && sim.rules().has_endless_waves => Some(Pace::Peak),
            Pace::Peak if is_over => Some(Pace::Fade),
            Pace::Fade if !is_pressed && self.intensity() <= director.peak_stress * CALM_SHARE => {
                Some(Pace::Rest)
            }
            Pace::Rest if is_over => Some(Pace::BuildUp),
            _ => None,
        }
    }

    fn send(
        &mut self,
        sim: &mut Kernel,
        key: &Key,
        director: &Director,
        players: &Players,
        random: &mut Random,
    ) -> Option<()> {
        if self.queue.remaining() == 0 {
            self.queue = WaveQueue::new(&director.entries, self.wave, 1.0);
        }
        let pose = places::find(sim, director, players, random)?;
        let enemy = director.entries.get(self.queue.pop()?)?.enemy.clone();
        self.sent.take_turn();
        let actor = self.sent.send(sim, key, enemy, pose, true)?;
        self.due = sim.clock().after(director.interval_seconds);
        sim.raise(DirectorEvent::Spawned(key.clone(), actor));
        Some(())
    }
}

/// Whether an armed actor whom no AI of Flank's drives is hostile to a team.
fn has_rivals(sim: &Kernel, players: &Players, team: i32) -> bool {
    let rivals = players
        .all()
        .iter()
        .filter(|player| player.team != team && sim.settings.is_hostile(team, player.team));
    rivals
        .filter_map(|player| sim.actor(player.id))
        .any(|actor| actor.weapon().is_some())
}

/// The state of the directors.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Directors {
    pub(crate) states: BTreeMap<Key, DirectorState>,
    #[serde(skip)]
    players: Scratch<Players>,
}

impl Plugin for Directors {
    const NAME: &'static str = "directors";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[TickStep::on_server(Stage::Rules, step)],
        is_shared: true,
        listen: Some(listen),
        fixture_changed: Some(|sim, key, _| refit(sim, key)),
        ..Callbacks::NONE
    };

    type Command = ();

    fn apply(_: &mut Kernel, (): ()) -> Result<(), CommandError> {
        Err(CommandError::unknown("command for", Self::NAME))
    }

    fn validate(&self) -> Result<(), Invalid> {
        limits::count("the number of directors", self.states.len(), 0..=ENTITIES)?;
        self.states.values().try_for_each(|state| {
            state
                .stress
                .values()
                .try_for_each(|stress| limits::range("stress", *stress, SHARE))?;
            state.queue.check_stored().and(state.sent.check_stored())
        })
    }
}

fn step(sim: &mut Kernel) {
    let clock = sim.clock();
    let is_due = !sim.state::<Directors>().states.is_empty()
        && clock.is_turn(0, clock.interval(THOUGHTS_PER_SECOND));
    if !is_due || sim.rules().is_truce {
        return;
    }
    let mut directors = std::mem::take(sim.state_mut::<Directors>());
    directors.players.follow(
        sim,
        sim.fixtures.all::<Objective>().map(|(_, it)| it),
        false,
    );
    let is_over = matches!(sim.operation().status(), Status::Done | Status::Failed);
    for (key, state) in &mut directors.states {
        if is_over {
            state.take_up(sim, key, Pace::Stopped);
        }
        if let Some(director) = sim.fixtures.find::<Director>(key).cloned() {
            if !state.is_switched {
                supplies::keep_back(sim, &director);
            }
            state.step(sim, key, &director, &directors.players);
        }
    }
    *sim.state_mut() = directors;
}

fn listen(sim: &mut Kernel, events: Range<usize>) {
    if sim.state::<Directors>().states.is_empty() {
        return;
    }
    let mut states = std::mem::take(&mut sim.state_mut::<Directors>().states);
    for state in states.values_mut() {
        for event in &sim.events[events.clone()] {
            stress_of(sim, event, state);
        }
    }
    sim.state_mut::<Directors>().states = states;
}

fn stress_of(sim: &Kernel, event: &Event, state: &mut DirectorState) -> Option<()> {
    match event {
        Event::Damaged(id, damage) => state.add_stress(
            sim.actor_key(*id)?,
            WOUND * damage.amount / sim.actor(*id)?.definition().max_health,
        ),
        Event::Downed(id, _) => state.add_stress(sim.actor_key(*id)?, 1.0),
        Event::Died(id, _) => {
            let place = sim.actor(*id)?.position();
            for (key, stress) in &mut state.stress {
                let distance = sim
                    .find_actor(key)
                    .map_or(KILL.1, |(_, player)| player.position().distance(place));
                *stress = (*stress + KILL.0 * (1.0 - distance / KILL.1).max(0.0)).min(1.0);
            }
        }
        _ => {}
    }
    Some(())
}

/// Makes the state fit a fixture that was just set or removed. Those whom a removed director has sent go with it.
fn refit(sim: &mut Kernel, key: &Key) {
    if sim.fixtures.find::<Director>(key).is_some() {
        sim.state_mut::<Directors>()
            .states
            .entry(key.clone())
            .or_default();
    } else if sim.state::<Directors>().states.contains_key(key)
        && let Some(mut state) = sim.state_mut::<Directors>().states.remove(key)
    {
        state.sent.recall(sim);
    }
}

pub(crate) fn switch(sim: &mut Kernel, key: &Key, is_on: bool) -> Result<(), CommandError> {
    let state = sim.state_mut::<Directors>().states.remove(key);
    let mut state = state.ok_or_else(|| CommandError::unknown("director", key))?;
    if let Some(director) = sim
        .fixtures
        .find::<Director>(key)
        .filter(|_| !state.is_switched)
        .cloned()
    {
        supplies::keep_back(sim, &director);
    }
    if !is_on || state.pace == Pace::Stopped {
        state.take_up(sim, key, if is_on { Pace::BuildUp } else { Pace::Stopped });
    }
    sim.state_mut::<Directors>()
        .states
        .insert(key.clone(), state);
    Ok(())
}
