//! The computer player. It knows only what its fog allows and where players start, keeps no state, and gives ordinary orders.

use std::collections::BTreeMap;

use flank_core::Random;

use super::unit::{Activity, Item, NOBODY, Task, Unit};
use super::{Sight, World};
use crate::number::GRAIN;
use crate::tables::RESOURCES;
use crate::{Cell, Kind, Order, OrderKind, Point, TICK_RATE, UnitId, refusal};

const WORKERS: usize = 12;
/// It attacks with this many, and with one more for each minute of the match.
const ARMY: usize = 8;
/// An enemy this near to one of its buildings is met at once.
const HOME: i32 = 14 * GRAIN;
/// How far from home it looks for its first deposit, and for those of other resources, in cells.
const PROSPECT: (i32, i32) = (128, 32);

/// What it has, as it starts to think.
struct Census {
    player: u8,
    home: Point,
    workers: Vec<UnitId>,
    army: Vec<UnitId>,
    buildings: Vec<UnitId>,
    /// Whether it has, or could build, something that trains soldiers now. If not, it takes whatever might lead there.
    can_arm: bool,
    random: Random,
}

impl World {
    pub(super) fn run_computers(&mut self) {
        for player in 0..self.players.len() as u8 {
            let side = &self.players[usize::from(player)];
            if side.is_computer
                && !side.is_defeated
                && !side.is_waves
                && self.is_turn(usize::from(player) * 3, TICK_RATE)
            {
                self.grid.settle();
                let mut census = self.count(player);
                self.prospect(&census);
                self.employ(&census);
                self.spend(&mut census);
                self.campaign(&mut census);
            }
        }
    }

    fn count(&self, player: u8) -> Census {
        let ids = |test: &dyn Fn(&Unit) -> bool| {
            self.owned(player)
                .filter(|unit| test(unit))
                .map(Unit::id)
                .collect::<Vec<_>>()
        };
        let is_worker = |unit: &Unit| {
            unit.site.is_none()
                && (self.stats(unit).carry > 0 || !self.tables.row(unit.kind).makes.is_empty())
        };
        let buildings = ids(&|unit| unit.site.is_some());
        let is_open =
            |kind: &&Kind| self.check_item(player, Item::Unit(**kind)) != Err(refusal::LOCKED);
        let arms = |kind: &Kind| self.soldiers_of(*kind).any(|made| is_open(&made));
        let mut kinds: Vec<_> = self.owned(player).map(|unit| unit.kind.0).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let can_arm = kinds.into_iter().map(Kind).any(|kind| {
            arms(&kind) || self.tables.row(kind).makes.iter().filter(is_open).any(arms)
        });
        Census {
            player,
            can_arm,
            home: buildings.first().map_or(
                self.tables.setup.map.starts[usize::from(player)].centre(),
                |id| self.units[id.slot()].position,
            ),
            workers: ids(&is_worker),
            army: ids(&|unit| {
                unit.site.is_none() && !is_worker(unit) && self.stats(unit).attack > 0
            }),
            buildings,
            random: Random::keyed(self.course.seed, &[player.into(), self.course.tick.into()]),
        }
    }

    fn soldiers_of(&self, kind: Kind) -> impl Iterator<Item = &Kind> {
        self.tables.row(kind).makes.iter().filter(|made| {
            let data = self.tables.unit(**made);
            data.footprint == 0 && data.carry == 0 && data.attack > 0
        })
    }

    fn listed<'a>(&'a self, ids: &'a [UnitId]) -> impl Iterator<Item = &'a Unit> + Clone {
        ids.iter().filter_map(|id| self.unit(*id))
    }

    fn tell(
        &mut self,
        census: &Census,
        units: impl IntoIterator<Item = UnitId>,
        kind: OrderKind,
    ) -> bool {
        self.obey(census.player, &Order::new(units, kind)).is_ok()
    }

    /// While it knows no deposit of some resource, sends a worker to the nearest ground that it has not explored.
    fn prospect(&mut self, census: &Census) -> Option<bool> {
        let player = census.player;
        let home = census.home.cell();
        let mut resources = self
            .tables
            .rows
            .iter()
            .filter_map(|row| Some(row.deposit?.0));
        let is_in_reach = |deposit: &Unit| {
            self.listed(&census.workers)
                .any(|worker| self.can_reach(worker.position.cell(), deposit))
        };
        resources.find(|resource| {
            let is_wanted = |deposit: &Unit| deposit.load.0 == *resource && is_in_reach(deposit);
            self.nearest_deposit(player, home, is_wanted).is_none()
        })?;
        let is_poor = self.nearest_deposit(player, home, is_in_reach).is_none();
        let miners = self
            .listed(&census.workers)
            .filter(|worker| self.stats(worker).carry > 0);
        miners
            .clone()
            .all(|worker| worker.activity() != Activity::Moving)
            .then_some(())?;
        let scout = miners
            .filter(|worker| matches!(worker.activity(), Activity::Idle | Activity::Gathering))
            .max_by_key(|worker| worker.position.to(census.home).squared())
            .filter(|_| is_poor || census.workers.len() > 2)?;
        let (scout, from) = (scout.id, scout.position);
        let is_new = |cell: &Cell| {
            self.grid.region(*cell) == self.grid.region(from.cell())
                && self.sight(player, *cell) == Sight::Unexplored
        };
        let goal = (1..=if is_poor { PROSPECT.0 } else { PROSPECT.1 } / 4).find_map(|steps| {
            let cells = Cell(0, 0)
                .ring(steps)
                .map(|Cell(x, y)| home.by(x * 4, y * 4));
            cells
                .filter(is_new)
                .min_by_key(|cell| from.to(cell.centre()).squared())
        })?;
        Some(self.tell(census, [scout], OrderKind::Move(goal.centre())))
    }

    /// Sends a builder to a site that has none, and a worker to the resource that is shortest.
    fn employ(&mut self, census: &Census) {
        let workers = self.listed(&census.workers);
        let site = self.listed(&census.buildings).find(|site| {
            site.work_left() > 0
                && workers
                    .clone()
                    .all(|worker| worker.target() != Some(site.id))
        });
        let builder = site.and_then(|site| {
            let can_reach = |worker: &Unit| self.can_reach(worker.position.cell(), site);
            Some((
                site.id,
                self.spare_worker(census, site.position, can_reach)?,
            ))
        });
        let mut hands = [0; RESOURCES];
        workers
            .clone()
            .filter(|worker| matches!(worker.task, Task::Gather(..)))
            .for_each(|worker| hands[usize::from(worker.load.0)] += 1);
        let stock = self.players[usize::from(census.player)].stock;
        let plenty = |resource: u8| {
            hands[usize::from(resource)] * 60 + u64::from(stock[usize::from(resource)])
        };
        let shortest_from = |from: Cell| {
            let deposits = (0..RESOURCES as u8).filter_map(|resource| {
                let is_wanted =
                    |deposit: &Unit| deposit.load.0 == resource && self.can_reach(from, deposit);
                self.nearest_deposit(census.player, census.home.cell(), is_wanted)
            });
            deposits.min_by_key(|deposit| plenty(deposit.load.0))
        };
        let mut by_region = BTreeMap::new();
        let mut wanted = |worker: &Unit| {
            let from = worker.position.cell();
            *by_region
                .entry(self.grid.region(from))
                .or_insert_with(|| shortest_from(from))
        };
        let idle = workers
            .clone()
            .filter(|worker| worker.task == Task::Idle && self.stats(worker).carry > 0)
            .find_map(|worker| Some((worker.id, wanted(worker)?.id)));
        let miner = idle.or_else(|| {
            let mut gathering = workers
                .clone()
                .filter(|worker| worker.activity() == Activity::Gathering);
            gathering.find_map(|worker| {
                let deposit = wanted(worker)?;
                (plenty(worker.load.0) > plenty(deposit.load.0) + 400)
                    .then_some((worker.id, deposit.id))
            })
        });
        drop(workers);
        miner.map(|(worker, deposit)| self.tell(census, [worker], OrderKind::Gather(deposit)));
        builder.map(|(site, worker)| self.tell(census, [worker], OrderKind::Construct(site)));
    }

    fn spare_worker(
        &self,
        census: &Census,
        near: Point,
        suits: impl Fn(&Unit) -> bool,
    ) -> Option<UnitId> {
        let is_free = |worker: &&Unit| {
            worker.activity() != Activity::Building
                && !self.tables.row(worker.kind).makes.is_empty()
                && worker.later.is_empty()
                && suits(worker)
        };
        self.listed(&census.workers)
            .filter(is_free)
            .min_by_key(|worker| worker.position.to(near).squared())
            .map(Unit::id)
    }

    /// How much it wants something now. It buys in that order, and saves up for anything but soldiers.
    fn urge(&self, census: &Census, item: Item) -> Option<u32> {
        let is_ripe = census.army.len() >= ARMY / 2 || !census.can_arm;
        let Item::Unit(kind) = item else {
            return is_ripe.then_some(50);
        };
        let (data, (used, given)) = (self.tables.unit(kind), self.supply(census.player));
        let same = self
            .listed(&census.buildings)
            .filter(|building| building.kind == kind);
        let count = same.clone().count();
        let is_rising = same.clone().any(|building| building.work_left() > 0);
        let trains_army = self.soldiers_of(kind).next().is_some();
        let is_first_builder = data.footprint == 0
            && !self.tables.row(kind).makes.is_empty()
            && self
                .owned(census.player)
                .all(|unit| unit.kind != kind && !unit.queue().contains(&item));
        let is_rich = self.players[usize::from(census.player)]
            .stock
            .iter()
            .zip(self.terms(item).cost)
            .all(|(stock, cost)| *stock / 3 >= cost);
        match () {
            () if is_first_builder => Some(75),
            () if data.footprint == 0 && data.carry > 0 => {
                (census.workers.len() < WORKERS).then_some(80)
            }
            () if data.footprint == 0 => (data.attack > 0).then_some(10),
            () if is_rising => None,
            () if data.is_depot => (count == 0).then_some(100),
            () if data.supply_given > 0
                && used + 4 > given
                && given < self.tables.setup.rules.supply_limit =>
            {
                Some(90)
            }
            () if trains_army => (count == 0)
                .then_some(70)
                .or((is_rich && count < 4).then_some(20)),
            () if data.is_wonder => {
                (is_rich && count == 0 && self.tables.setup.wonder_ticks > 0).then_some(15)
            }
            () if count == 0 && !census.can_arm => Some(40),
            () if data.attack > 0 => {
                (is_rich && count < 2 + self.course.tick as usize / 1500).then_some(12)
            }
            () => (count == 0 && data.supply_given == 0 && is_ripe).then_some(40),
        }
    }

    fn spend(&mut self, census: &mut Census) {
        let mut builders: Vec<_> = self.listed(&census.workers).collect();
        builders.sort_by_key(|worker| worker.kind.0);
        builders.dedup_by_key(|worker| worker.kind);
        let makers = self
            .listed(&census.buildings)
            .filter(|building| building.work_left() == 0 && building.queue().is_empty())
            .chain(builders);
        let offers: Vec<_> = makers
            .flat_map(|maker| self.products(maker).map(|item| (maker.id, item)))
            .collect();
        let mut wishes = Vec::new();
        for (maker, item) in offers {
            wishes.extend(
                self.urge(census, item)
                    .map(|urge| (urge, census.random.between(0, 999), maker, item)),
            );
        }
        wishes.sort_by_key(|(urge, draw, ..)| std::cmp::Reverse((*urge, *draw)));
        for (urge, _, maker, item) in wishes {
            let earns = |(resource, cost): (usize, u32)| {
                cost == 0
                    || self.listed(&census.workers).any(|worker| {
                        matches!(worker.task, Task::Gather(..))
                            && usize::from(worker.load.0) == resource
                    })
            };
            match (self.check_item(census.player, item), item) {
                (Err(reason), _)
                    if reason == refusal::TOO_COSTLY
                        && urge > 20
                        && self.terms(item).cost.into_iter().enumerate().all(earns) =>
                {
                    return;
                }
                (Err(_), _) => {}
                (_, Item::Unit(kind)) if self.tables.unit(kind).footprint > 0 => {
                    _ = self.build(census, kind)
                }
                _ if !self.units[maker.slot()].queue().is_empty() => {}
                (_, Item::Unit(kind)) => _ = self.tell(census, [maker], OrderKind::Train(kind)),
                (_, Item::Tech(tech)) => _ = self.tell(census, [maker], OrderKind::Research(tech)),
            }
        }
    }

    /// Somewhere near home, with two cells of open ground all round.
    fn build(&mut self, census: &mut Census, kind: Kind) -> Option<bool> {
        let side = self.tables.unit(kind).footprint as i32;
        self.grid.settle();
        let suits = |worker: &Unit| {
            self.tables.row(worker.kind).makes.contains(&kind)
                && !self.is_in_gap(worker.position.cell())
        };
        let worker = self.spare_worker(census, census.home, suits)?;
        let region = self.grid.region(self.units[worker.slot()].position.cell());
        let mut tries = (0..48).map(|turn| {
            census.home.cell().by(
                census.random.between(-6 - turn / 3, 6 + turn / 3) as i32,
                census.random.between(-6 - turn / 3, 6 + turn / 3) as i32,
            )
        });
        let middle = tries.find(|middle| {
            self.corner(kind, *middle)
                .0
                .by(-2, -2)
                .square(side + 4)
                .all(|cell| self.grid.region(cell) == region)
                && self.can_lay_out(census.player, kind, *middle)
        })?;
        Some(self.tell(census, [worker], OrderKind::Build(kind, middle)))
    }

    fn campaign(&mut self, census: &mut Census) {
        let player = census.player;
        let team = self.teams[usize::from(census.player)];
        let idle: Vec<_> = self
            .listed(&census.army)
            .filter(|unit| unit.activity() == Activity::Idle)
            .map(Unit::id)
            .collect();
        let Some(first) = idle.first().map(|id| self.units[id.slot()].position) else {
            return;
        };
        let enemies = self
            .units()
            .filter(|unit| ![team, NOBODY].contains(&self.team(unit)) && self.sees(team, unit));
        let raider = enemies.clone().find(|enemy| {
            self.listed(&census.buildings)
                .any(|building| building.position.to(enemy.position).is_within(HOME))
        });
        let (used, _) = self.supply(player);
        let can_grow = !census.buildings.is_empty()
            && used + 4 < self.tables.setup.rules.supply_limit
            && self
                .listed(&census.workers)
                .any(|worker| worker.task != Task::Idle);
        let is_ready = !can_grow
            || idle.len() >= ARMY + (self.course.tick / (60 * TICK_RATE)).min(12) as usize;
        let sent: Vec<_> = self
            .listed(&idle)
            .filter(|unit| {
                is_ready || raider.is_some() || !unit.position.to(census.home).is_within(3 * HOME)
            })
            .map(Unit::id)
            .collect();
        let nearest = raider
            .or_else(|| enemies.min_by_key(|enemy| first.to(enemy.position).squared()))
            .map(Unit::position);
        let starts = self
            .players
            .iter()
            .zip(&self.tables.setup.map.starts)
            .filter(|(side, _)| side.team != team && !side.is_defeated)
            .map(|(_, start)| *start);
        let width = i64::from(self.grid.width);
        let height = i64::from(self.grid.height);
        let start = starts.min_by_key(|start| first.to(start.centre()).squared());
        // Once it stands at the enemy's start and sees nobody, it combs the map.
        let anywhere = (0..32).map(|_| {
            Cell(
                census.random.between(1, width - 2) as i32,
                census.random.between(1, height - 2) as i32,
            )
        });
        let mut guesses = start
            .filter(|start| {
                first.to(census.home).is_within(3 * HOME)
                    || self.sight(player, *start) == Sight::Unexplored
            })
            .into_iter()
            .chain(anywhere);
        let goal = nearest.or_else(|| {
            guesses
                .find(|cell| {
                    self.sight(player, *cell) != Sight::Visible
                        && self.tables.setup.map.terrain_at(*cell) != crate::Map::CLIFF
                })
                .map(Cell::centre)
        });
        goal.filter(|_| !sent.is_empty())
            .map(|goal| self.tell(census, sent, OrderKind::AttackMove(goal)));
    }
}
