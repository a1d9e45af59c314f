//! Gathering, building, training and research.

use flank_core::Refusal;

use super::motion::Walk;
use super::reachability::is_in_square;
use super::unit::{Item, March, NOBODY, Task, Unit};
use super::{Event, Sight, World};
use crate::number::GRAIN;
use crate::tables::{Stock, Terms};
use crate::{Cell, Kind, Map, Stats, TICK_RATE, Tech, UnitId, refusal};

/// The gap across which a worker works.
const ARM: i32 = GRAIN * 3 / 4;
/// How far from a deposit that is used up a worker looks for another, in cells.
const NEXT_DEPOSIT: i32 = 14;

impl World {
    pub(super) fn credit(&mut self, player: u8, amounts: Stock) {
        if let Some(player) = self.players.get_mut(usize::from(player)) {
            player
                .stock
                .iter_mut()
                .zip(amounts)
                .for_each(|(stock, amount)| *stock = stock.saturating_add(amount));
        }
    }

    pub(super) fn terms(&self, item: Item) -> &Terms {
        match item {
            Item::Unit(kind) => &self.tables.row(kind).terms,
            Item::Tech(tech) => &self.tables.techs[usize::from(tech.0)],
        }
    }

    /// The ticks that an entry of a queue takes.
    pub fn duration(&self, item: Item) -> u32 {
        match item {
            Item::Unit(kind) => self.tables.unit(kind).build_ticks,
            Item::Tech(tech) => self.tables.tech(tech).ticks,
        }
    }

    /// What a unit builds, or what a building trains and researches.
    pub fn products(&self, unit: &Unit) -> impl Iterator<Item = Item> {
        let row = self.tables.row(unit.kind);
        row.makes
            .iter()
            .copied()
            .map(Item::Unit)
            .chain(row.researches.iter().copied().map(Item::Tech))
    }

    /// The supply that a player uses, with what is in their queues, and the supply that they have.
    pub fn supply(&self, player: u8) -> (u32, u32) {
        let cost = |item: &Item| {
            if let Item::Unit(kind) = item {
                self.tables.unit(*kind).supply_used
            } else {
                0
            }
        };
        let (used, given) = self.owned(player).fold((0_u32, 0), |(used, given), unit| {
            let data = self.tables.unit(unit.kind);
            let queued = unit.queue().iter().map(cost).sum::<u32>();
            (
                used.saturating_add(data.supply_used + queued),
                given
                    + if unit.work_left() == 0 {
                        data.supply_given
                    } else {
                        0
                    },
            )
        });
        (used, given.min(self.tables.setup.rules.supply_limit))
    }

    /// Whether a player could pay for something now, and has what it needs.
    pub fn check_item(&self, player: u8, item: Item) -> Result<(), Refusal> {
        let side = self
            .players
            .get(usize::from(player))
            .ok_or(refusal::OUT_OF_PLAY)?;
        let supply = match item {
            Item::Unit(kind) => self
                .tables
                .setup
                .rules
                .units
                .get(usize::from(kind.0))
                .map(|unit| unit.supply_used),
            Item::Tech(tech) => self.tables.techs.get(usize::from(tech.0)).map(|_| 0),
        };
        let supply = supply.ok_or(refusal::MALFORMED)?;
        let terms = self.terms(item);
        let has = |kind: &Kind| {
            self.owned(player)
                .any(|unit| unit.kind == *kind && unit.work_left() == 0)
        };
        let is_known = |tech| {
            side.researched.contains(&tech)
                || self.owned(player).any(|unit| unit.queue().contains(&item))
        };
        match item {
            Item::Tech(tech) if is_known(tech) => Err(refusal::KNOWN),
            _ if side.age < terms.age
                || !terms
                    .techs
                    .iter()
                    .all(|tech| side.researched.contains(tech))
                || !terms.buildings.iter().all(has) =>
            {
                Err(refusal::LOCKED)
            }
            _ if supply > 0 && {
                let (used, given) = self.supply(player);
                used.saturating_add(supply) > given
            } =>
            {
                Err(refusal::NO_SUPPLY)
            }
            _ if side
                .stock
                .iter()
                .zip(terms.cost)
                .any(|(stock, cost)| *stock < cost) =>
            {
                Err(refusal::TOO_COSTLY)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn pay(&mut self, player: u8, item: Item) -> Result<(), Refusal> {
        self.check_item(player, item)?;
        let cost = self.terms(item).cost;
        self.players[usize::from(player)]
            .stock
            .iter_mut()
            .zip(cost)
            .for_each(|(stock, cost)| *stock -= cost);
        Ok(())
    }

    /// Whether a player has explored the ground for a building, and sees no building and no enemy on it.
    ///
    /// It tells nothing of what their fog hides, so an order to build there can still be refused.
    pub fn has_room(&self, player: u8, kind: Kind, middle: Cell) -> bool {
        self.is_clear(player, kind, middle, |unit| self.can_see(player, unit))
    }

    /// The same, whatever the player sees.
    pub(super) fn can_lay_out(&self, player: u8, kind: Kind, middle: Cell) -> bool {
        // A building that has fallen in this tick still holds its ground.
        self.is_clear(player, kind, middle, |_| true)
            && self
                .footprint(kind, middle)
                .all(|cell| self.grid.is_open(cell))
    }

    fn is_clear(
        &self,
        player: u8,
        kind: Kind,
        middle: Cell,
        counts: impl Fn(&Unit) -> bool,
    ) -> bool {
        let Some(side) = self
            .players
            .get(usize::from(player))
            .filter(|_| usize::from(kind.0) < self.tables.rows.len() && self.grid.contains(middle))
        else {
            return false;
        };
        let (corner, width) = self.corner(kind, middle);
        let is_in_the_way = |unit: &Unit| match unit.site {
            Some(_) => corner.square(width).any(|cell| self.covers(unit, cell)),
            None => {
                is_in_square(unit.position.cell(), corner, width)
                    && ![side.team, NOBODY].contains(&self.team(unit))
            }
        };
        width > 0
            && corner.square(width).all(|cell| {
                self.tables.setup.map.terrain_at(cell) == Map::OPEN
                    && self.sight(player, cell) != Sight::Unexplored
            })
            && !self.units().any(|unit| is_in_the_way(unit) && counts(unit))
    }

    /// Walks up to a building. Returns whether it is there, and gives up when there is no way.
    fn reach(&mut self, slot: usize, building: usize, stats: &Stats) -> bool {
        let unit = &self.units[slot];
        let other = &self.units[building];
        if self.is_within(unit, other, ARM) {
            self.units[slot].way.restart();
            return true;
        }
        if self.approach(slot, self.nearest_point(other, unit.position), stats) == Walk::Halted
            && !self.find_other_side(slot, building)
        {
            let unit = &self.units[slot];
            let is_returning = matches!(unit.task, Task::Gather(..)) && unit.load.1 > 0;
            if is_returning && self.knows_regions() {
                // Any other depot will do.
                self.units[slot].depot = None;
            } else {
                self.units[slot].finish();
            }
        }
        false
    }

    /// Walks to a side of a building that can be reached, and then takes up its task again.
    fn find_other_side(&mut self, slot: usize, building: usize) -> bool {
        self.grid.settle();
        let unit = &self.units[slot];
        let other = &self.units[building];
        let (corner, side) = self.corner(other.kind, other.position.cell());
        let open = corner.border(side).filter(|cell| {
            self.grid.is_open(*cell)
                && self.grid.region(*cell) == self.grid.region(unit.position.cell())
        });
        let Some(cell) = open.min_by_key(|cell| unit.position.to(cell.centre()).squared()) else {
            return false;
        };
        let unit = &mut self.units[slot];
        unit.later.insert(0, unit.task);
        unit.begin(Task::March(March::alone(cell.centre(), 0, false)));
        true
    }

    /// The nearest of some deposits that a player has explored.
    pub(super) fn nearest_deposit(
        &self,
        player: u8,
        place: Cell,
        is_wanted: impl Fn(&Unit) -> bool,
    ) -> Option<&Unit> {
        let deposits = self
            .units()
            .filter(|unit| self.tables.row(unit.kind).deposit.is_some() && is_wanted(unit));
        deposits
            .filter(|unit| self.can_see(player, unit))
            .min_by_key(|unit| place.centre().to(unit.position).squared())
    }

    pub(super) fn gather(&mut self, slot: usize, deposit: UnitId, place: Cell, stats: &Stats) {
        let unit = &self.units[slot];
        if unit.load.1 > 0 {
            return self.bring_home(slot, stats);
        }
        if self.unit(deposit).is_none() {
            self.grid.settle();
            let is_wanted = |next: &Unit| {
                next.load.0 == unit.load.0 && self.can_reach(unit.position.cell(), next)
            };
            let next = self
                .nearest_deposit(unit.owner, place, is_wanted)
                .filter(|next| {
                    next.position.cell().steps_to(place) <= NEXT_DEPOSIT && unit.later.is_empty()
                });
            return match next.map(|next| Task::Gather(next.id, next.position.cell())) {
                Some(task) => self.units[slot].begin(task),
                None => self.units[slot].finish(),
            };
        }
        let (ticks, (resource, left)) = (
            self.tables.unit(unit.kind).gather_ticks,
            self.units[deposit.slot()].load,
        );
        self.units[slot].load.0 = resource;
        if !self.reach(slot, deposit.slot(), stats) {
            return;
        }
        let unit = &mut self.units[slot];
        unit.toil += 1;
        if unit.toil >= ticks {
            unit.load.1 = left.min(stats.carry);
            self.units[deposit.slot()].load.1 = left.saturating_sub(stats.carry);
            if left <= stats.carry {
                self.fell(deposit.slot(), NOBODY);
            }
        }
    }

    /// With no depot that it can reach, it waits.
    fn bring_home(&mut self, slot: usize, stats: &Stats) {
        self.grid.settle();
        let unit = &self.units[slot];
        let is_depot = |other: &&Unit| {
            other.health > 0
                && other.owner == unit.owner
                && self.tables.unit(other.kind).is_depot
                && other.site.is_some()
                && other.work_left() == 0
        };
        let known = unit.depot.and_then(|id| self.unit(id)).filter(is_depot);
        let looks = unit.toil > 0 || self.is_turn(slot, TICK_RATE);
        let nearest = || {
            self.units
                .iter()
                .filter(is_depot)
                .filter(|depot| self.can_reach(unit.position.cell(), depot))
                .min_by_key(|depot| unit.position.to(depot.position).squared())
        };
        let depot = known.or_else(|| looks.then(nearest)?).map(Unit::id);
        (self.units[slot].depot, self.units[slot].toil) = (depot, 0);
        let Some(depot) = depot else {
            return self.units[slot].way.restart();
        };
        if self.reach(slot, depot.slot(), stats) {
            let unit = &mut self.units[slot];
            let resource = usize::from(unit.load.0);
            let amount = std::mem::take(&mut unit.load.1);
            unit.depot = None;
            if let Some(player) = self.players.get_mut(usize::from(unit.owner)) {
                [&mut player.stock, &mut player.gathered]
                    .into_iter()
                    .for_each(|sums| sums[resource] = sums[resource].saturating_add(amount));
            }
            if !unit.later.is_empty() {
                unit.finish();
            }
        }
    }

    pub(super) fn construct(&mut self, slot: usize, id: UnitId, stats: &Stats) {
        let Some(building) = self.unit(id).filter(|building| building.work_left() > 0) else {
            return self.units[slot].finish();
        };
        let whole = self.stats(building).health;
        let ticks = self.tables.unit(building.kind).build_ticks;
        let left = building.work_left() - 1;
        if !self.reach(slot, id.slot(), stats) {
            return;
        }
        let owed = |left: u32| {
            (u64::from(whole - whole.div_ceil(10)) * u64::from(left) / u64::from(ticks)) as u32
        };
        let building = &mut self.units[id.slot()];
        building.health = building
            .health
            .saturating_add(owed(left + 1).saturating_sub(owed(left)))
            .min(whole);
        building
            .site
            .iter_mut()
            .for_each(|site| site.unbuilt = left);
        self.events
            .extend((left == 0).then_some(Event::Completed(id)));
    }

    pub(super) fn step_building(&mut self, slot: usize, stats: &Stats) {
        if self.units[slot].work_left() > 0 || self.units[slot].owner == NOBODY {
            return;
        }
        if stats.attack > 0 {
            self.fight(slot, stats);
        }
        let heals = self.is_turn(slot, TICK_RATE);
        let unit = &mut self.units[slot];
        let (data, Some(site)) = (
            self.tables.unit(unit.kind),
            unit.site.as_mut().filter(|_| unit.health > 0),
        ) else {
            return;
        };
        unit.health = (unit.health + data.regeneration * u32::from(heals)).min(stats.health);
        site.held = site.held.saturating_add(data.is_wonder.into());
        let Some(item) = site.queue.first().copied() else {
            return;
        };
        site.progress = site.progress.saturating_add(1);
        if site.progress >= self.duration(item)
            && self.deliver(slot, item).is_some()
            && let Some(site) = &mut self.units[slot].site
        {
            site.queue.remove(0);
            site.progress = 0;
        }
    }

    fn deliver(&mut self, slot: usize, item: Item) -> Option<()> {
        let building = &self.units[slot];
        let owner = building.owner;
        let rally = building.rally();
        let middle = building.position;
        let kind = match item {
            Item::Unit(kind) => kind,
            Item::Tech(tech) => return self.learn(owner, tech),
        };
        let side = self.tables.unit(building.kind).footprint as i32;
        let toward = rally.unwrap_or(middle.cell().by(0, side).centre());
        self.grid.settle();
        let door = self.door(&self.units[slot], toward)?;
        let id = self.spawn(kind, owner, door.centre())?;
        self.events.push(Event::Completed(id));
        let deposit = self
            .nearest_deposit(owner, toward.cell(), |_| true)
            .filter(|deposit| {
                self.stats_for(owner, kind).carry > 0
                    && toward
                        .to(self.nearest_point(deposit, toward))
                        .is_within(GRAIN)
            });
        self.units[id.slot()].task = match (rally, deposit) {
            (None, _) => Task::Idle,
            (_, Some(deposit)) => Task::Gather(deposit.id, deposit.position.cell()),
            (Some(to), _) => Task::March(March::alone(to, 3, true)),
        };
        Some(())
    }

    fn learn(&mut self, owner: u8, tech: Tech) -> Option<()> {
        let data = self.tables.tech(tech);
        let player = self.players.get_mut(usize::from(owner))?;
        player.researched.push(tech);
        player.age = player.age.max(if data.advances_age {
            data.age.saturating_add(1)
        } else {
            0
        });
        let before = self.stats.clone();
        let types = self.tables.rows.len();
        self.derive_stats();
        for unit in self
            .units
            .iter_mut()
            .filter(|unit| unit.owner == owner && unit.health > 0)
        {
            let at = usize::from(owner) * types + usize::from(unit.kind.0);
            unit.health += self.stats[at].health - before[at].health;
        }
        self.events.push(Event::Researched(owner, tech));
        Some(())
    }
}
