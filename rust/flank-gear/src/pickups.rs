//! Taking pickups, and dropping and swapping weapons.

use flank_combat::{FiringState, WeaponDefinition};
use flank_core::limits::push_bounded;
use flank_core::{Checked, Invalid, Key, Name, Refusal};
use flank_sim::{Actor, ActorDefinition, ActorId, Kernel, Support, attribute};
use flank_world::{check_point, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::acts::Object;
use crate::{
    DeviceQueries, Gear, GearAccess, GearEventKind, GearState, Pickup, PickupKind, refusal,
};

/// How long a dropped weapon lies.
const LYING_SECONDS: f32 = 60.0;
/// Each trade sends tuning to every client, so there is a pause between two.
const TRADE_SECONDS: f32 = 0.3;
const TOUCHES_PER_SECOND: f32 = 15.0;

/// A weapon on the floor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DroppedWeapon {
    /// What tells it from the others.
    pub id: u64,
    /// Its tuning, with its attachments.
    pub weapon: Checked<WeaponDefinition>,
    /// The rounds in its magazine.
    pub ammo: u32,
    /// Where it lies.
    pub position: Vec3,
    /// When it is gone.
    pub until: u64,
    /// The floor that it rides.
    #[serde(default)]
    pub(crate) support: Option<Support>,
    #[serde(default)]
    pub(crate) firing: FiringState,
}

impl DroppedWeapon {
    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        self.support.iter().try_for_each(Support::check_stored)?;
        check_point("position", self.position)
    }
}

/// A weapon that is taken, with its magazine and the least reserve that comes with it.
type Find = (Checked<WeaponDefinition>, u32, u32);

fn pickups_near<'a>(
    sim: &'a Kernel,
    actor: &'a Actor,
    reach: impl Fn(&Pickup) -> f32 + 'a,
) -> impl Iterator<Item = (&'a Key, &'a Pickup)> {
    let pickups = sim.fixtures.all::<Pickup>();
    pickups.filter(move |(key, pickup)| {
        can_take(sim, actor, pickup.position, reach(pickup)) && sim.pickup(key).is_some()
    })
}

fn can_take(sim: &Kernel, actor: &Actor, place: Vec3, reach: f32) -> bool {
    let feet = actor.position();
    feet.with_y(place.y.max(feet.y).min(feet.y + 1.8))
        .distance(place)
        <= reach
        && sim.can_touch(actor, place + Vec3::Y * 0.1, |_| false)
}

/// Of the things in reach, the one nearest to the middle of the view.
pub(crate) fn plan_pickup(sim: &Kernel, actor: &Actor) -> Result<Object, Refusal> {
    let (reach, eye) = (
        actor.definition().tuning_or_default::<Gear>().reach,
        actor.figure().eye(),
    );
    let takes_press = |pickup: &Pickup| {
        pickup.kind == PickupKind::Weapon
            || (pickup.kind == PickupKind::Attachment && actor.weapon().is_some())
    };
    let placed = pickups_near(sim, actor, |_| reach)
        .filter(|(_, pickup)| takes_press(pickup))
        .map(|(key, pickup)| (pickup.position, Object::Thing(key.clone())));
    let dropped = sim
        .dropped_weapons()
        .iter()
        .filter(|weapon| can_take(sim, actor, weapon.position, reach));
    let all = placed.chain(dropped.map(|weapon| (weapon.position, Object::Item(weapon.id))));
    let aside = |place: Vec3| {
        (place - eye)
            .normalize_or_zero()
            .distance(actor.look_direction())
            .to_bits()
    };
    all.min_by_key(|(place, _)| aside(*place))
        .map(|(_, object)| object)
        .ok_or(refusal::NO_PICKUP)
}

fn take_away(sim: &mut Kernel, id: ActorId, key: Key, pickup: &Pickup) {
    let back = if pickup.respawn_seconds > 0.0 {
        sim.clock().after(pickup.respawn_seconds)
    } else {
        u64::MAX
    };
    sim.state_mut::<GearState>()
        .shared
        .taken
        .push((key.clone(), back));
    sim.raise(
        GearEventKind::PickedUp
            .at(pickup.position)
            .by(sim.key_of(id))
            .to(key)
            .named(pickup.kind.name()),
    );
}

pub(crate) fn pick_up(sim: &mut Kernel, id: ActorId, object: Object) -> Option<()> {
    let Object::Thing(key) = object else {
        let dropped = &mut sim.state_mut::<GearState>().dropped;
        let found = dropped.remove(
            dropped
                .iter()
                .position(|weapon| matches!(object, Object::Item(id) if id == weapon.id))?,
        );
        let lain = LYING_SECONDS - sim.clock().until(found.until);
        exchange_weapon(sim, id, Some((found.weapon, found.ammo, 0)));
        sim.actors.get_mut(id)?.resume_weapon(found.firing, lain);
        sim.raise(
            GearEventKind::PickedUp
                .at(found.position)
                .by(sim.key_of(id))
                .named(PickupKind::Weapon.name()),
        );
        return Some(());
    };
    let pickup = sim.pickup(&key)?.clone();
    if pickup.kind == PickupKind::Weapon {
        exchange_weapon(
            sim,
            id,
            Some((
                pickup.weapon.clone(),
                u32::MAX,
                pickup.weapon.starting_reserve,
            )),
        )?;
    } else {
        let actor = sim.actors.get(id)?;
        let (slot, ammo, reserve) = (
            actor.weapon_slot()?,
            actor.weapon()?.ammo(),
            actor.reserve(actor.weapon()?),
        );
        let mut weapon = WeaponDefinition::clone(&actor.definition().weapons.get(slot)?.1);
        weapon.fit(pickup.attachment.clone());
        let weapon = Checked::new(weapon).ok()?;
        // Rounds that a smaller magazine cannot hold go back to the reserve.
        let spare = ammo.saturating_sub(WeaponDefinition::fitted(&weapon).magazine_size);
        rearm(sim, id, |weapons| weapons[slot].1 = weapon)?.take_up(slot, ammo, reserve + spare);
    }
    take_away(sim, id, key, &pickup);
    Some(())
}

fn rearm(
    sim: &mut Kernel,
    id: ActorId,
    change: impl FnOnce(&mut Vec<(Name, Checked<WeaponDefinition>)>),
) -> Option<&mut Actor> {
    let (rested, actor) = (sim.clock().after(TRADE_SECONDS), sim.actors.get_mut(id)?);
    actor.component_mut::<Gear>().rested = rested;
    let mut definition = ActorDefinition::clone(actor.definition());
    change(&mut definition.weapons);
    definition.is_rearmed = true;
    actor.put_down_work(id, &mut sim.events);
    actor.retune(Checked::new(definition).ok()?);
    Some(actor)
}

/// Takes a weapon, drops the one in hand, or does both when there is no room for another.
pub(crate) fn exchange_weapon(sim: &mut Kernel, id: ActorId, find: Option<Find>) -> Option<()> {
    let actor = sim.actors.get(id)?;
    let weapons = &actor.definition().weapons;
    let leaves = actor.weapon_slot().filter(|_| {
        find.is_none()
            || weapons.len() >= actor.definition().tuning_or_default::<Gear>().max_weapons as usize
    });
    let left = leaves
        .zip(actor.weapon())
        .map(|(slot, held)| (weapons[slot].1.clone(), held.ammo(), held.firing_state()));
    let (knee, ahead) = (
        actor.position() + Vec3::Y * 0.5,
        turn(Vec3::NEG_Z, actor.intent().look().x) * 0.8,
    );
    let over = Some(knee + ahead)
        .filter(|over| {
            sim.level
                .is_line_clear(knee, *over + ahead * 0.3, sim.settings.movement_mask)
        })
        .unwrap_or(knee);
    let support = sim.floor_under(over, 100.0);
    let position = support
        .as_ref()
        .map_or(actor.position(), |floor| floor.pose.position);
    let slot = leaves.unwrap_or(weapons.len());
    let entry = find.as_ref().and_then(|(weapon, ..)| {
        let mut names = std::iter::once(weapon.id.clone())
            .chain((2..).map(|number| format!("{}_{number}", weapon.id).into()));
        Some((
            names.find(|name| weapons.iter().all(|(other, _)| other != name))?,
            weapon.clone(),
        ))
    });
    let pouch = find
        .as_ref()
        .and_then(|(weapon, ..)| actor.base_attribute(weapon.reserve_attribute()))
        .unwrap_or_default() as u32;
    let actor = rearm(sim, id, |weapons| {
        drop(weapons.splice(slot..slot + usize::from(leaves.is_some()), entry))
    })?;
    if let Some((_, ammo, reserve)) = find {
        actor.take_up(slot, ammo, pouch.max(reserve));
    }
    if let Some((weapon, ammo, firing)) = left {
        sim.raise(
            GearEventKind::Dropped
                .at(position)
                .by(sim.key_of(id))
                .named(&weapon.id),
        );
        let until = sim.clock().after(LYING_SECONDS);
        let GearState {
            shared, dropped, ..
        } = sim.state_mut();
        shared.count = shared.count.wrapping_add(1);
        push_bounded(
            dropped,
            DroppedWeapon {
                id: shared.count,
                weapon,
                ammo,
                position,
                until,
                support,
                firing,
            },
        );
    }
    Some(())
}

/// Gives a share of full health and reserves, and all charges. Says whether the actor needed any.
pub fn resupply(sim: &mut Kernel, id: ActorId, share: f32) -> bool {
    let Some(actor) = sim.actors.get_mut(id) else {
        return false;
    };
    let rounds = actor
        .weapons()
        .iter()
        .map(|weapon| weapon.definition().starting_reserve)
        .max()
        .unwrap_or(0);
    let parts = [
        (PickupKind::Health, actor.definition().max_health),
        (PickupKind::Ammo, rounds as f32),
        (PickupKind::Charges, 0.0),
    ];
    let given = parts.map(|(kind, amount)| {
        let mut pickup = Pickup::default();
        (pickup.kind, pickup.amount) = (kind, amount * share);
        give(actor, &pickup)
    });
    given.contains(&true)
}

pub(crate) fn touch_pickups(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let clock = sim.clock();
    let actor = sim.actors.get(id).filter(|actor| {
        clock.is_turn(0, clock.interval(TOUCHES_PER_SECOND))
            && actor.definition().has::<Gear>()
            && !actor.is_down()
    })?;
    let touched = pickups_near(sim, actor, |pickup| pickup.radius)
        .filter(|(_, pickup)| !matches!(pickup.kind, PickupKind::Weapon | PickupKind::Attachment));
    for (key, mut pickup) in touched
        .map(|(key, pickup)| (key.clone(), pickup.clone()))
        .collect::<Vec<_>>()
    {
        pickup.amount *= sim.rules().supply_scale;
        if give(sim.actors.get_mut(id)?, &pickup) {
            take_away(sim, id, key, &pickup);
        }
    }
    Some(())
}

/// Says whether the actor needed it.
fn give(actor: &mut Actor, pickup: &Pickup) -> bool {
    let definition = actor.definition().clone();
    match pickup.kind {
        PickupKind::Health => actor.top_up(&attribute::HEALTH, pickup.amount, f32::MAX),
        PickupKind::Armor => actor.top_up(&attribute::ARMOR, pickup.amount, pickup.amount),
        PickupKind::Ammo => {
            let mut weapons: Vec<_> = definition
                .weapons
                .iter()
                .map(|(_, weapon)| weapon)
                .filter(|weapon| {
                    pickup
                        .ammo_type
                        .as_ref()
                        .is_none_or(|wanted| *wanted == weapon.ammo_type)
                })
                .collect();
            weapons.sort_by_key(|weapon| (&weapon.ammo_type, u32::MAX - weapon.starting_reserve));
            weapons.dedup_by_key(|weapon| weapon.ammo_type.digest());
            weapons
                .iter()
                .filter(|weapon| {
                    actor.top_up(
                        &weapon.reserve_attribute(),
                        pickup.amount.floor(),
                        weapon.starting_reserve as f32,
                    )
                })
                .count()
                > 0
        }
        _ => {
            let spent: Vec<_> = definition
                .tuning_or_default::<Gear>()
                .gadgets
                .iter()
                .filter(|gadget| actor.stock(gadget).0 < gadget.charges)
                .collect();
            for gadget in &spent {
                let ready = actor.stock(gadget).1;
                actor
                    .component_mut::<Gear>()
                    .restock(gadget, gadget.charges, ready);
            }
            !spent.is_empty()
        }
    }
}
