//! What holds for a whole simulation.

use flank_core::{Invalid, TickRate, Validate, limits};
use flank_world::Surface;
use serde::{Deserialize, Serialize};

/// Tuning of a simulation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// Ticks per second.
    pub tick_rate: TickRate,
    /// All randomness is drawn from this.
    pub seed: i64,
    /// Mixed into spread. A server that keeps it to itself stops clients from foreseeing spread.
    pub spread_secret: i64,
    /// The collision layers that stop movement.
    pub movement_mask: u32,
    /// The collision layers that stop bullets.
    pub bullet_mask: u32,
    /// The collision layers that block sight.
    pub sight_mask: u32,
    /// Whether an actor's damage hurts actors that are not hostile to it.
    pub friendly_fire: bool,
    /// The team that can use gadgets which are for defenders only.
    pub defending_team: i32,
    /// How far back shots can be traced, up to 1 s. With 0 no history is kept. See [`Intent::set_others_delay`](crate::Intent::set_others_delay).
    pub rewind_seconds: f32,
    /// A game's own surfaces. One with a built-in name replaces that surface.
    pub surfaces: Vec<Surface>,
    /// Light, weather and the pace of watchers.
    pub stealth: crate::stealth::StealthSettings,
    /// Pairs of teams, lower first and sorted, whose hostility is the opposite of the usual.
    exceptions: Vec<(i32, i32)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: TickRate::default(),
            seed: 0,
            spread_secret: 0,
            movement_mask: u32::MAX,
            bullet_mask: u32::MAX,
            sight_mask: u32::MAX,
            friendly_fire: true,
            defending_team: 1,
            rewind_seconds: 0.0,
            surfaces: Vec::new(),
            stealth: Default::default(),
            exceptions: Vec::new(),
        }
    }
}

impl Settings {
    /// How many ticks back a shot can be traced.
    pub(crate) fn rewind_ticks(&self) -> f32 {
        self.rewind_seconds * self.tick_rate.per_second() as f32
    }

    /// Whether two teams are enemies. Unless told otherwise, different teams are.
    pub fn is_hostile(&self, a: i32, b: i32) -> bool {
        (a != b) != self.exceptions.contains(&(a.min(b), a.max(b)))
    }

    /// Makes two teams enemies or friends, in both directions. A team can be hostile to itself.
    pub fn set_hostile(&mut self, a: i32, b: i32, hostile: bool) {
        let pair = (a.min(b), a.max(b));
        self.exceptions.retain(|other| *other != pair);
        self.exceptions
            .extend((hostile != (a != b)).then_some(pair));
        self.exceptions.sort_unstable();
    }
}

impl Validate for Settings {
    fn validate(&self) -> Result<(), Invalid> {
        limits::count(
            "the number of changed pairs of teams",
            self.exceptions.len(),
            0..=4096,
        )?;
        limits::range("rewind_seconds", self.rewind_seconds, 0.0..=1.0)?;
        self.stealth.validate()?;
        limits::list("surfaces", &self.surfaces)?;
        limits::distinct(
            "surfaces",
            self.surfaces.iter().map(|surface| &surface.name),
        )?;
        self.surfaces
            .iter()
            .try_for_each(|surface| surface.validate().map_err(|error| error.within("surfaces")))
    }
}
