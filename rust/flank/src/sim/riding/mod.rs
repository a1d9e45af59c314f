//! Things ride what moves under them: a mover, or a body that the game moves.

mod fixtures;
mod motion;
mod support;
mod sweep;
mod terrain;

pub(crate) use fixtures::{LoosePickup, MountedFixture};
pub(crate) use flank_combat::Support;

use flank_core::{Invalid, limits};
use serde::{Deserialize, Serialize};

use super::Sim;
use super::commands::ENTITIES;
use motion::{Motion, Placement};

/// How often in a second a thing that lies still checks that its floor is there.
const FLOOR_CHECKS: f32 = 5.0;

/// What moves, and the fixtures that ride.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Riding {
    /// In key order.
    pub mounts: Vec<MountedFixture>,
    /// The pickups that lie on a floor and have no mount, in key order.
    pub pickups: Vec<LoosePickup>,
    /// In key order. Like intents, these are input for the next tick: saved, and not hashed.
    placed: Vec<Placement>,
    /// The bodies that moved in `motion_tick`, in the order of their ids. Each tick finds them anew.
    #[serde(skip)]
    motions: Vec<Motion>,
    #[serde(skip)]
    motion_tick: u64,
}

impl Riding {
    pub fn hashed(&self) -> impl Serialize {
        (&self.mounts, &self.pickups)
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        let longest = self.mounts.len().max(self.pickups.len());
        limits::count(
            "the number of things that ride",
            longest.max(self.placed.len()),
            0..=ENTITIES,
        )?;
        if !(self.mounts.is_sorted_by(|a, b| a.key < b.key)
            && self.pickups.is_sorted_by(|a, b| a.key < b.key)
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
        self.pickups
            .iter()
            .try_for_each(LoosePickup::check_stored)?;
        self.placed.iter().try_for_each(|row| row.from.validate())
    }
}

impl Sim {
    pub(crate) fn riding(&self) -> &Riding {
        &self.riding
    }

    /// Moves the movers, and then all that rides on them or on bodies that were placed.
    pub(super) fn step_moving_level(&mut self) {
        if !self.is_client {
            self.find_pickup_floors();
        }
        self.begin_motions();
        self.step_movers();
        self.follow_supports();
        self.end_motions();
        if !self.is_client {
            self.scrape_devices();
            let clock = self.clock();
            let checks_floors = clock.is_turn(0, clock.interval(FLOOR_CHECKS));
            self.settle_lying(true, checks_floors);
            if checks_floors {
                self.raise_fallen_pickups();
            }
        }
    }

    /// Brings everything that rests on a body to where that body is. A client does only this much.
    pub(crate) fn follow_supports(&mut self) {
        self.carry_devices();
        self.carry_clouds();
        self.for_each_lying(|sim, position, support| {
            if let Some(pose) = support.as_ref().and_then(|support| sim.carried(support)) {
                *position = pose.position;
            }
        });
    }

    /// Puts the things whose floor is gone on the one below.
    pub(super) fn lower_lying(&mut self) {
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

    fn lying_places(&self) -> impl Iterator<Item = glam::Vec3> {
        let goals = self.referee.iter().flat_map(|referee| &referee.game.goals);
        (self.works.dropped.iter().map(|weapon| weapon.position))
            .chain(
                goals
                    .filter(|goal| goal.is_loose())
                    .map(|goal| goal.position),
            )
            .chain(self.riding.pickups.iter().map(|pickup| pickup.floor))
    }

    /// Visits what lies on a floor and is only a point: dropped weapons, goals and pickups.
    fn for_each_lying(&mut self, visit: impl Fn(&Self, &mut glam::Vec3, &mut Option<Support>)) {
        let mut weapons = std::mem::take(&mut self.works.dropped);
        for weapon in &mut weapons {
            visit(self, &mut weapon.position, &mut weapon.support);
        }
        self.works.dropped = weapons;

        if let Some(mut referee) = self.referee.take() {
            for goal in referee.game.goals.iter_mut().filter(|goal| goal.is_loose()) {
                visit(self, &mut goal.position, &mut goal.support);
            }
            self.referee = Some(referee);
        }

        let mut pickups = std::mem::take(&mut self.riding.pickups);
        for pickup in pickups.iter_mut().filter(|row| row.support.is_some()) {
            let before = pickup.floor;
            visit(self, &mut pickup.floor, &mut pickup.support);
            pickup.has_moved |= pickup.floor != before;
            self.place_loose_pickup(pickup);
        }
        self.riding.pickups = pickups;
    }
}
