//! Orders are checked and given. A person's and the computer's take the same way.

use flank_core::Refusal;

use super::World;
use super::unit::{Item, March, NOBODY, Task, Unit};
use crate::{Cell, Kind, Order, OrderKind, Point, UnitId, refusal};

/// The most orders that a unit can have waiting, and the most entries of a building's queue.
pub(super) const LATER: usize = 32;
pub(super) const QUEUE: usize = 8;

impl World {
    /// After a refusal nothing has changed.
    pub(super) fn obey(&mut self, player: u8, order: &Order) -> Result<(), Refusal> {
        let side = self
            .players
            .get(usize::from(player))
            .filter(|side| !side.is_defeated && !self.course.is_over);
        let team = side.ok_or(refusal::OUT_OF_PLAY)?.team;
        if order.kind == OrderKind::Resign {
            self.defeat(player);
            return Ok(());
        }
        let units = || order.units.iter().filter_map(|id| self.unit(*id));
        units()
            .all(|unit| unit.owner == player)
            .then_some(())
            .ok_or(refusal::NOT_YOURS)?;
        let mut slots: Vec<_> = units()
            .filter(|unit| self.is_able(unit, order.kind))
            .map(|unit| unit.id.slot())
            .collect();
        slots.sort_unstable();
        slots.dedup();
        slots.first().ok_or(refusal::UNABLE)?;
        slots.retain(|slot| !order.is_queued || self.units[*slot].later.len() < LATER);
        slots.first().ok_or(refusal::QUEUE_FULL)?;
        if let OrderKind::Move(to)
        | OrderKind::AttackMove(to)
        | OrderKind::Patrol(to)
        | OrderKind::Rally(to) = order.kind
        {
            self.grid
                .contains(to.cell())
                .then_some(())
                .ok_or(refusal::OFF_THE_MAP)?;
        }
        let task = match order.kind {
            OrderKind::Move(to) | OrderKind::AttackMove(to) | OrderKind::Patrol(to) => {
                self.send(&mut slots, to, order.kind, order.is_queued);
                return Ok(());
            }
            OrderKind::Attack(id) => {
                Task::Attack(self.enemy(team, id).ok_or(refusal::NO_TARGET)?.id)
            }
            OrderKind::Gather(id) => {
                let deposit = self.unit(id).filter(|unit| {
                    self.tables.row(unit.kind).deposit.is_some() && self.can_see(player, unit)
                });
                Task::Gather(id, deposit.ok_or(refusal::NO_TARGET)?.position.cell())
            }
            OrderKind::Construct(id) => Task::Construct(
                self.unit(id)
                    .filter(|unit| self.team(unit) == team && unit.work_left() > 0)
                    .ok_or(refusal::NO_TARGET)?
                    .id,
            ),
            OrderKind::Build(kind, middle) => Task::Construct(self.found(player, kind, middle)?),
            OrderKind::Hold => Task::Hold,
            OrderKind::Stop | OrderKind::Resign => Task::Idle,
            OrderKind::Train(kind) => return self.enqueue(player, &slots, Item::Unit(kind)),
            OrderKind::Research(tech) => return self.enqueue(player, &slots, Item::Tech(tech)),
            OrderKind::Cancel(entry) => return self.cancel(slots[0], entry.into()),
            OrderKind::Rally(to) => {
                slots.iter().for_each(|slot| {
                    self.units[*slot]
                        .site
                        .iter_mut()
                        .for_each(|site| site.rally = Some(to))
                });
                return Ok(());
            }
        };
        slots
            .into_iter()
            .for_each(|slot| assign(&mut self.units[slot], task, order.is_queued));
        Ok(())
    }

    fn is_able(&self, unit: &Unit, kind: OrderKind) -> bool {
        let stats = self.stats(unit);
        let row = self.tables.row(unit.kind);
        let is_ready = unit.work_left() == 0;
        match kind {
            OrderKind::Move(_)
            | OrderKind::AttackMove(_)
            | OrderKind::Patrol(_)
            | OrderKind::Hold => stats.stride > 0,
            OrderKind::Attack(_) => stats.attack > 0 && is_ready,
            OrderKind::Stop | OrderKind::Resign => true,
            OrderKind::Gather(_) => stats.stride > 0 && stats.carry > 0,
            OrderKind::Build(kind, _) => stats.stride > 0 && row.makes.contains(&kind),
            OrderKind::Construct(_) => stats.stride > 0 && !row.makes.is_empty(),
            OrderKind::Train(kind) => stats.is_building && is_ready && row.makes.contains(&kind),
            OrderKind::Research(tech) => is_ready && row.researches.contains(&tech),
            OrderKind::Cancel(_) => !is_ready || !unit.queue().is_empty(),
            OrderKind::Rally(_) => stats.is_building && !row.makes.is_empty(),
        }
    }

    pub(super) fn send(
        &mut self,
        slots: &mut [usize],
        to: Point,
        kind: OrderKind,
        is_queued: bool,
    ) {
        let marches = self.marches(slots, to, !matches!(kind, OrderKind::Move(_)));
        for (slot, march) in slots.iter().zip(marches) {
            let unit = &mut self.units[*slot];
            let from = unit
                .destinations()
                .last()
                .filter(|_| is_queued)
                .unwrap_or(unit.position);
            assign(
                unit,
                Task::March(March {
                    back: matches!(kind, OrderKind::Patrol(_)).then(|| from.cell()),
                    ..march
                }),
                is_queued,
            );
        }
    }

    fn found(&mut self, player: u8, kind: Kind, middle: Cell) -> Result<UnitId, Refusal> {
        self.check_item(player, Item::Unit(kind))?;
        (self.can_lay_out(player, kind, middle) && self.has_space())
            .then_some(())
            .ok_or(refusal::NO_ROOM)?;
        self.pay(player, Item::Unit(kind))?;
        self.lay_out(kind, player, middle, self.tables.unit(kind).build_ticks)
            .ok_or(refusal::NO_ROOM)
    }

    fn enqueue(&mut self, player: u8, slots: &[usize], item: Item) -> Result<(), Refusal> {
        let length = |slot: &&usize| self.units[**slot].queue().len();
        let slot = *slots
            .iter()
            .min_by_key(length)
            .filter(|slot| length(slot) < QUEUE)
            .ok_or(refusal::QUEUE_FULL)?;
        self.pay(player, item)?;
        self.units[slot]
            .site
            .iter_mut()
            .for_each(|site| site.queue.push(item));
        Ok(())
    }

    fn cancel(&mut self, slot: usize, entry: usize) -> Result<(), Refusal> {
        let unit = &mut self.units[slot];
        let owner = unit.owner;
        let kind = unit.kind;
        let site = unit.site.as_mut().ok_or(refusal::UNABLE)?;
        let item = if site.unbuilt > 0 {
            self.fell(slot, NOBODY);
            Item::Unit(kind)
        } else {
            site.queue.get(entry).ok_or(refusal::NO_TARGET)?;
            site.progress *= u32::from(entry > 0);
            site.queue.remove(entry)
        };
        self.credit(owner, self.terms(item).cost);
        Ok(())
    }
}

/// Holding has no end, so what is queued behind it starts at once.
fn assign(unit: &mut Unit, task: Task, is_queued: bool) {
    unit.is_balked = false;
    if is_queued && !matches!(unit.task, Task::Idle | Task::Hold) {
        unit.later.push(task);
    } else {
        unit.later.clear();
        unit.begin(task);
    }
}
