//! Things ride what moves under them: a mover, or a body that the game moves.

mod motion;
mod support;
mod sweep;
mod terrain;
mod tie;

use super::fixtures::MountedFixture;
pub use support::bounded;
pub use tie::Support;

use flank_core::{Invalid, limits};
use serde::{Deserialize, Serialize};

use super::Kernel;
use super::commands::ENTITIES;
use motion::{Motion, Placement};

/// How often in a second a thing that lies still checks that its floor is there.
const FLOOR_CHECKS: f32 = 5.0;

/// What moves, and the fixtures that ride.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Riding {
    /// In key order.
    pub mounts: Vec<MountedFixture>,

    /// In key order. Like intents, these are input for the next tick: saved, and not hashed.
    placed: Vec<Placement>,
    /// The bodies that moved in `motion_tick`, in the order of their ids. Each tick finds them anew.
    #[serde(skip)]
    motions: Vec<Motion>,
    #[serde(skip)]
    motion_tick: u64,
}

impl Riding {
    pub fn check_stored(&self) -> Result<(), Invalid> {
        let longest = self.mounts.len();
        limits::count(
            "the number of things that ride",
            longest.max(self.placed.len()),
            0..=ENTITIES,
        )?;
        if !(self.mounts.is_sorted_by(|a, b| a.key < b.key)
            && self.placed.is_sorted_by(|a, b| a.body < b.body))
        {
            return Err(Invalid::new(
                "the keys of things that ride",
                "out of order",
                "in order",
            ));
        }
        self.mounts
            .iter()
            .try_for_each(|row| row.mount.offset.validate())?;

        self.placed.iter().try_for_each(|row| row.from.validate())
    }
}

impl Kernel {
    /// Moves the movers, and then all that rides on them or on bodies that were placed.
    pub(super) fn step_moving_level(&mut self) {
        self.begin_motions();
        self.step_movers();
        self.follow_supports();
        self.end_motions();
        if !self.is_client {
            self.settle_lying(true, self.checks_floors());
        }
    }

    /// Whether things that lie still check their floors in this tick.
    #[doc(hidden)]
    pub fn checks_floors(&self) -> bool {
        let clock = self.clock();
        clock.is_turn(0, clock.interval(FLOOR_CHECKS))
    }

    /// Takes on a saved state, after its fixtures. A save that has none keeps the level's mounts.
    pub(super) fn take_riding(&mut self, saved: Option<Riding>) {
        self.riding = saved.unwrap_or_else(|| {
            let mut mounts = std::mem::take(&mut self.riding.mounts);
            mounts.retain(|row| self.fixture(&row.key).is_some());
            Riding {
                mounts,
                ..Riding::default()
            }
        });
    }

    /// Brings everything that rests on a body to where that body is. A client does only this much.
    pub(crate) fn follow_supports(&mut self) {
        self.call_each(|it| it.carry, |sim, carry| carry(sim));
        self.for_each_lying(|sim, position, support| {
            if let Some(pose) = support.as_ref().and_then(|support| sim.carried(support)) {
                *position = pose.position;
            }
        });
    }

    /// Puts the things whose floor is gone on the one below.
    #[doc(hidden)]
    pub fn lower_lying(&mut self) {
        self.settle_lying(false, true);
    }

    fn settle_lying(&mut self, scrapes: bool, checks_floors: bool) {
        let scrapes = scrapes && !self.riding.motions.is_empty();
        if !scrapes && !checks_floors {
            return;
        }
        self.for_each_lying(|sim, position, support| {
            let host = support.as_ref().map(|support| &support.body);
            let scraped = scrapes.then(|| sim.scrape(*position, host)).flatten();
            let checks_floor = checks_floors || scraped.is_some();
            if let Some(scraped) = scraped {
                *position = scraped.pose.position;
                *support = Some(scraped);
            }
            if checks_floor && let Some(floor) = sim.new_floor(*position, support.as_ref()) {
                *position = floor.pose.position;
                *support = Some(floor);
            }
        });
    }

    /// Visits what lies on a floor and is only a point, such as a dropped weapon.
    fn for_each_lying(
        &mut self,
        mut visit: impl FnMut(&Self, &mut glam::Vec3, &mut Option<Support>),
    ) {
        self.call_each(
            |it| it.visit_lying,
            |sim, visit_lying| visit_lying(sim, &mut visit),
        );
    }
}
