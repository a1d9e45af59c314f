//! `FlankLockstep`'s orders.

use flank::Invalid;
use flank::lockstep::Status;
use flank::rts::{Cell, Item, Kind, Order, OrderKind, Rules, UnitId, refusal};
use godot::prelude::*;

use super::{FlankLockstep, point, within};
use crate::report::Report;

/// So many ids fit one input.
const IDS: usize = 12_000;

#[flank_api(secondary)]
impl FlankLockstep {
    /// Go there, and ignore enemies. With `queued`, an order comes after their others and not in place of them.
    #[func]
    fn order_move(
        &mut self,
        units: PackedInt32Array,
        to: Vector3,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| point("to", to).map(OrderKind::Move))
    }

    /// Go there, and fight enemies on the way.
    #[func]
    fn order_attack_move(
        &mut self,
        units: PackedInt32Array,
        to: Vector3,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| {
            point("to", to).map(OrderKind::AttackMove)
        })
    }

    /// Go back and forth, and fight enemies on the way.
    #[func]
    fn order_patrol(
        &mut self,
        units: PackedInt32Array,
        to: Vector3,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| point("to", to).map(OrderKind::Patrol))
    }

    /// Attack an enemy who can be seen.
    #[func]
    fn order_attack(
        &mut self,
        units: PackedInt32Array,
        target: i64,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| Ok(OrderKind::Attack(unit_id(target))))
    }

    /// Drop every order.
    #[func]
    fn order_stop(
        &mut self,
        units: PackedInt32Array,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| Ok(OrderKind::Stop))
    }

    /// Stay, and fight only what is in range.
    #[func]
    fn order_hold(
        &mut self,
        units: PackedInt32Array,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| Ok(OrderKind::Hold))
    }

    /// Bring loads from a deposit to the nearest depot.
    #[func]
    fn order_gather(
        &mut self,
        units: PackedInt32Array,
        deposit: i64,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| Ok(OrderKind::Gather(unit_id(deposit))))
    }

    /// Pay for a building, lay it out and build it. See [method get_building_position].
    #[func]
    fn order_build(
        &mut self,
        units: PackedInt32Array,
        type_name: StringName,
        at: Vector3,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |rules| {
            site(rules, &type_name, at).map(|(kind, cell)| OrderKind::Build(kind, cell))
        })
    }

    /// Help to finish a building.
    #[func]
    fn order_construct(
        &mut self,
        units: PackedInt32Array,
        building: i64,
        #[opt(default = false)] queued: bool,
    ) -> StringName {
        self.give(&units, queued, |_| {
            Ok(OrderKind::Construct(unit_id(building)))
        })
    }

    /// Pay for a unit or a technology, in whichever of the buildings has the shortest queue.
    #[func]
    fn order_produce(&mut self, units: PackedInt32Array, product: StringName) -> StringName {
        self.give(&units, false, |rules| {
            Ok(match item(rules, &product)? {
                Item::Tech(tech) => OrderKind::Research(tech),
                _ => OrderKind::Train(rules.kind(&product.to_string())?),
            })
        })
    }

    /// Take back an entry of a building's queue, or a building that is not finished, for a full refund.
    #[func]
    fn order_cancel(
        &mut self,
        units: PackedInt32Array,
        #[opt(default = 0)] entry: i64,
    ) -> StringName {
        self.give(&units, false, |_| {
            within("entry", entry, 0, 255).map(|entry| OrderKind::Cancel(entry as u8))
        })
    }

    /// Set where buildings' new units go. Workers gather a deposit there.
    #[func]
    fn order_rally(&mut self, units: PackedInt32Array, to: Vector3) -> StringName {
        self.give(&units, false, |_| point("to", to).map(OrderKind::Rally))
    }

    /// Give up.
    #[func]
    fn order_resign(&mut self) -> StringName {
        self.give(&PackedInt32Array::new(), false, |_| Ok(OrderKind::Resign))
    }
}

/// A number that is no id becomes one that no unit has.
pub fn unit_id(id: impl TryInto<u32>) -> UnitId {
    UnitId(id.try_into().unwrap_or(u32::MAX))
}

pub fn item(rules: &Rules, name: &StringName) -> Result<Item, Invalid> {
    let name = name.to_string();
    let found = rules
        .kind(&name)
        .map(Item::Unit)
        .or_else(|_| rules.tech(&name).map(Item::Tech));
    found.map_err(|_| {
        Invalid::new(
            "product",
            format!("{name:?}"),
            "the name of a unit type or a technology",
        )
    })
}

/// The cell that puts a building's middle nearest to a point.
pub fn site(rules: &Rules, name: &StringName, at: Vector3) -> Result<(Kind, Cell), Invalid> {
    let kind = rules.kind(&name.to_string())?;
    let shift = if rules.units[usize::from(kind.0)].footprint.is_multiple_of(2) {
        0.5
    } else {
        0.0
    };
    Ok((kind, point("at", at + Vector3::splat(shift))?.cell()))
}

impl FlankLockstep {
    fn give(
        &mut self,
        units: &PackedInt32Array,
        is_queued: bool,
        kind: impl FnOnce(&Rules) -> Result<OrderKind, Invalid>,
    ) -> StringName {
        let this = self.to_gd();
        let Some(session) = self
            .session_mut()
            .filter(|session| session.player().is_some() && session.status() != Status::Closed)
        else {
            return refusal::OUT_OF_PLAY.as_str().into();
        };
        let Some(kind) = kind(&session.game().world().setup().rules).or_report(&this) else {
            return refusal::MALFORMED.as_str().into();
        };
        let mut parts = units
            .as_slice()
            .chunks(IDS)
            .chain(units.is_empty().then_some(&[][..]));
        let sent = parts.try_for_each(|part| {
            let mut order = Order::new(part.iter().copied().map(unit_id), kind);
            order.is_queued = is_queued;
            session.submit(order.encode())
        });
        sent.map_or(refusal::QUEUE_FULL.as_str(), |()| "").into()
    }
}
