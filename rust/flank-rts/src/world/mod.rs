//! A match: its state, and the order in which a tick runs.

mod bodies;
mod combat;
mod computer;
mod economy;
mod fog;
mod groups;
mod lookouts;
mod motion;
mod orders;
mod population;
mod reachability;
mod storage;
mod triggers;
mod unit;

use std::sync::Arc;

use flank_core::{Invalid, Refusal};
use serde::{Deserialize, Serialize};

pub use fog::Sight;
pub use unit::{Activity, Item, Unit};

use crate::nav::{Grid, Search};
use crate::tables::{Stock, Tables};
use crate::{Cell, Kind, Placement, Point, Setup, Stats, Tech, UnitId};
use unit::{NOBODY, Task};

/// Something that happened in a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A player's order changed nothing.
    Refused(u8, Refusal),
    /// One struck another.
    Struck(UnitId, UnitId),
    /// Something of a type and an owner is gone from a place: killed, cancelled, removed or used up.
    Gone(UnitId, Kind, Option<u8>, Point),
    /// A unit was trained, or a building was finished.
    Completed(UnitId),
    /// A player has a technology.
    Researched(u8, Tech),
    /// A player has lost.
    Defeated(u8),
    /// A team has won, or with `None` nobody is left.
    Ended(Option<u8>),
    /// A trigger says this.
    Announced(String),
}

/// The state of one side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// The index of their faction.
    pub faction: u16,
    /// Their team.
    pub team: u8,
    /// Whether the computer gives their orders.
    pub is_computer: bool,
    /// Whether they are the waves.
    pub is_waves: bool,
    /// What they have of each resource.
    pub stock: Stock,
    /// All that their workers have brought in.
    pub gathered: Stock,
    /// Their technologies, in the order of research.
    pub researched: Vec<Tech>,
    /// Their age.
    pub age: u32,
    /// Whether they have lost.
    pub is_defeated: bool,
    /// One who has had a building loses with their last. Any other loses with their last unit.
    has_built: bool,
}

/// What belongs to nobody.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Course {
    tick: u32,
    seed: u64,
    is_over: bool,
    winner: Option<u8>,
    /// The slots of the units that are gone, oldest first.
    free: std::collections::VecDeque<u32>,
    /// The cells of search that have yet to be paid for.
    debt: u32,
    /// For each trigger, how often it has fired and when it can next.
    fired: Vec<(u32, u32)>,
}

/// An edition of the built-in rules. A replay is played by those that it was recorded with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Revision {
    First,
    /// Depots, deposits and doors are chosen by what can be reached.
    Regions,
}

impl Revision {
    pub const LATEST: Self = Self::Regions;
}

/// The built-in rules of a match. A clone is a snapshot.
#[derive(Clone)]
pub struct World {
    tables: Arc<Tables>,
    pub(crate) revision: Revision,
    course: Course,
    players: Vec<Player>,
    units: Vec<Unit>,
    groups: groups::Groups,
    fog: fog::Fog,
    // The rest follows from that, or lasts only a tick.
    grid: Grid,
    /// By owner and then by type.
    stats: Vec<Stats>,
    /// The team of each owner.
    teams: [u8; NOBODY as usize + 1],
    search: Search,
    bodies: bodies::Bodies,
    lookouts: lookouts::Lookouts,
    fallen: Vec<(usize, u8)>,
    events: Vec<Event>,
}

impl World {
    /// The start of a match, if the setup is sound.
    pub fn new(setup: Setup) -> Result<Self, Invalid> {
        Self::with_revision(setup, Revision::LATEST)
    }

    pub(crate) fn with_revision(setup: Setup, revision: Revision) -> Result<Self, Invalid> {
        let tables = Arc::new(Tables::new(setup)?);
        let setup = &tables.setup;
        let rules = &tables.setup.rules;
        let mut players = Vec::new();
        for side in &setup.players {
            let faction = rules.faction(&side.faction)?;
            let stock =
                rules.stock("resources", &rules.factions[usize::from(faction)].resources)?;
            players.push(Player {
                faction,
                stock,
                team: side.team,
                is_computer: side.is_computer,
                is_waves: side.is_waves,
                ..Player::default()
            });
        }
        let mut world = Self {
            course: Course {
                seed: setup.seed,
                fired: setup
                    .triggers
                    .iter()
                    .map(|trigger| (0, trigger.first_tick))
                    .collect(),
                ..Course::default()
            },
            players,
            units: Vec::new(),
            groups: Default::default(),
            fog: fog::Fog::new(setup),
            grid: Grid::new(&setup.map),
            stats: Vec::new(),
            teams: Default::default(),
            search: Search::default(),
            bodies: Default::default(),
            lookouts: Default::default(),
            fallen: Vec::new(),
            events: Vec::new(),
            tables: tables.clone(),
            revision,
        };
        world.derive_stats();
        let mut placements = setup.map.placements.clone();
        placements.retain(|placed| {
            placed
                .player
                .is_none_or(|player| usize::from(player) < setup.players.len())
        });
        for ((player, side), start) in (0..).zip(&world.players).zip(&setup.map.starts) {
            let units = &rules.factions[usize::from(side.faction)].units;
            placements.extend(
                units
                    .iter()
                    .map(|(name, count)| Placement::new(name, Some(player), *start, *count)),
            );
        }
        placements.sort_by_key(|placed| {
            rules
                .kind(&placed.unit)
                .is_ok_and(|kind| tables.unit(kind).footprint == 0)
        });
        for placed in &placements {
            if world.place(placed)?.len() < placed.count as usize {
                return Err(Invalid::new(
                    &format!("the place of {} {}", placed.count, placed.unit),
                    placed.cell,
                    "one with room for that",
                ));
            }
        }
        (0..8).for_each(|team| world.look(team));
        Ok(world)
    }

    fn derive_stats(&mut self) {
        let researched = |owner: usize| {
            self.players
                .get(owner)
                .map_or(&[][..], |player| &player.researched)
        };
        self.stats = (0..self.teams.len())
            .flat_map(|owner| self.tables.stats(researched(owner)))
            .collect();
        self.teams = std::array::from_fn(|owner| {
            self.players.get(owner).map_or(NOBODY, |player| player.team)
        });
    }

    /// What it was set up with. After a load, [`World::players`] has the sides.
    pub fn setup(&self) -> &Setup {
        &self.tables.setup
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u32 {
        self.course.tick
    }

    /// The sides.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// Whether the match has ended.
    pub fn is_over(&self) -> bool {
        self.course.is_over
    }

    /// The team that has won.
    pub fn winner(&self) -> Option<u8> {
        self.course.winner
    }

    /// What happened in the latest tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Every unit, building and deposit, whoever can see it.
    pub fn units(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(|unit| unit.health > 0)
    }

    /// One, unless it is gone.
    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units
            .get(id.slot())
            .filter(|unit| unit.id == id && unit.health > 0)
    }

    /// A number below the most units that there have been at once, which no other living unit has. It is for arrays of your own.
    #[doc(hidden)]
    pub fn slot_of(id: UnitId) -> usize {
        id.slot()
    }

    /// A unit's numbers, with its owner's upgrades.
    #[inline]
    pub fn stats(&self, unit: &Unit) -> &Stats {
        self.stats_for(unit.owner, unit.kind)
    }

    #[inline]
    fn stats_for(&self, owner: u8, kind: Kind) -> &Stats {
        &self.stats[usize::from(owner) * self.tables.rows.len() + usize::from(kind.0)]
    }

    #[inline]
    fn team(&self, unit: &Unit) -> u8 {
        self.teams[usize::from(unit.owner)]
    }

    fn owned(&self, player: u8) -> impl Iterator<Item = &Unit> + Clone {
        self.units().filter(move |unit| unit.owner == player)
    }

    /// Whether a unit can stand in a cell.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.grid.is_open(cell)
    }

    /// Runs one tick, after the orders of its inputs.
    pub(crate) fn step(&mut self, inputs: &[flank_net::lockstep::Input]) {
        self.events.clear();
        for input in inputs {
            let outcome = crate::Order::decode(&input.bytes)
                .map_err(|_| crate::refusal::MALFORMED)
                .and_then(|order| self.obey(input.player, &order));
            self.events.extend(
                outcome
                    .err()
                    .map(|reason| Event::Refused(input.player, reason)),
            );
        }
        if !self.course.is_over {
            self.run_computers();
            self.run_triggers();
            self.pay_for_searches();
            self.index_bodies();
            for slot in 0..self.units.len() {
                self.step_unit(slot);
            }
            self.bury();
            self.update_fog();
            self.judge();
        }
        self.course.tick = self.course.tick.saturating_add(1);
    }

    /// Whether it is the turn of one of many who share a period.
    #[inline]
    fn is_turn(&self, slot: usize, period: u32) -> bool {
        self.course
            .tick
            .wrapping_add(slot as u32)
            .is_multiple_of(period)
    }

    #[inline]
    fn step_unit(&mut self, slot: usize) {
        // One who was struck down earlier in this tick still strikes back.
        if !self.bodies.has(slot) {
            return;
        }
        let unit = &self.units[slot];
        let stats = *self.stats(&self.units[slot]);
        if stats.is_building {
            return self.step_building(slot, &stats);
        }
        if self.is_turn(slot, crate::TICK_RATE) && unit.health > 0 {
            self.units[slot].health =
                (unit.health + self.tables.unit(unit.kind).regeneration).min(stats.health);
        }
        let is_engaged = stats.attack > 0 && self.fight(slot, &stats);
        match self.units[slot].task {
            _ if is_engaged => {}
            Task::March(march) => self.march(slot, march, &stats),
            Task::Gather(deposit, place) => self.gather(slot, deposit, place, &stats),
            Task::Construct(site) => self.construct(slot, site, &stats),
            Task::Attack(_) if stats.attack == 0 => self.units[slot].finish(),
            Task::Idle | Task::Hold | Task::Attack(_) => self.units[slot].way.next = None,
        }
        self.advance(slot, &stats);
    }
}
