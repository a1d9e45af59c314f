//! Taking pickups, and dropping and swapping weapons.

use flank_combat::{FiringState, WeaponDefinition};
use flank_core::limits::push_bounded;
use flank_core::{Checked, Invalid, Key, Name, Refusal};
use flank_sim::{Actor, ActorDefinition, ActorId, CommandError, Kernel, Support, attribute};
use flank_world::{check_point, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::acts::Object;
use crate::{
    DeviceQueries, Gear, GearAccess, GearEventKind, GearState, Pickup, PickupKind, items, plugin,
    prediction, refusal,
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

/// A weapon that is taken up.
struct Find {
    weapon: Checked<WeaponDefinition>,
    /// The rounds in its magazine. More than that holds means a full one.
    ammo: u32,
    /// The taker has at least so many in reserve afterwards.
    reserve: u32,
}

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
    let reach = actor.definition().tuning_or_default::<Gear>().reach;
    let eye = actor.figure().eye();
    let has_room = |(item, count): (&Name, u32)| items::check_room(actor, item, count).is_ok();
    let takes_press = |pickup: &Pickup| match pickup.kind {
        PickupKind::Attachment => actor.weapon().is_some(),
        PickupKind::Item => pickup.takes_press() && pickup.items().is_some_and(has_room),
        _ => pickup.takes_press(),
    };
    let placed = pickups_near(sim, actor, |_| reach)
        .filter(|(_, pickup)| takes_press(pickup))
        .map(|(key, pickup)| (pickup.position, Object::Thing(key.clone())));
    let dropped = sim
        .dropped_weapons()
        .iter()
        .filter(|weapon| !prediction::is_guessed_away(sim, weapon.id))
        .filter(|weapon| can_take(sim, actor, weapon.position, reach));
    let heaps = sim
        .dropped_items()
        .filter(|heap| {
            can_take(sim, actor, heap.position, reach) && has_room((&heap.item, heap.count))
        })
        .map(|heap| (heap.position, Object::Heap(heap.id)));
    let all = placed
        .chain(heaps)
        .chain(dropped.map(|weapon| (weapon.position, Object::Item(weapon.id))));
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
    plugin::take_away(sim, &key, pickup.respawn_seconds);
    sim.raise(
        GearEventKind::PickedUp
            .at(pickup.position)
            .by(sim.key_of(id))
            .to(key)
            .named(pickup.kind.name()),
    );
}

pub(crate) fn pick_up(sim: &mut Kernel, id: ActorId, object: Object) {
    let key = match object {
        Object::Item(number) => return pick_up_dropped(sim, id, number),
        Object::Heap(number) => return pick_up_heap(sim, id, number),
        Object::Thing(key) => key,
        _ => return,
    };
    let Some(pickup) = sim.pickup(&key).cloned() else {
        return;
    };
    let taken = if pickup.kind == PickupKind::Weapon {
        let find = Find {
            weapon: pickup.weapon.clone(),
            ammo: u32::MAX,
            reserve: pickup.weapon.starting_reserve,
        };
        exchange_weapon(sim, id, Some(find))
    } else if let Some((item, count)) = pickup.items() {
        items::change_count(sim, id, item, count.into()).ok()
    } else {
        fit_attachment(sim, id, &pickup)
    };
    if taken.is_some() {
        take_away(sim, id, key, &pickup);
    }
}

/// Takes something off the floor. A client only hides it, until the server takes it away.
fn lift<T: Clone>(
    sim: &mut Kernel,
    list: fn(&mut GearState) -> &mut Vec<T>,
    id_of: fn(&T) -> u64,
    number: u64,
) -> Option<T> {
    let is_client = sim.is_client;
    if is_client {
        prediction::guess_away(sim, number, 0.0);
    }
    let list = list(sim.state_mut());
    let at = list.iter().position(|thing| id_of(thing) == number)?;
    Some(if is_client {
        list[at].clone()
    } else {
        list.remove(at)
    })
}

fn pick_up_heap(sim: &mut Kernel, id: ActorId, number: u64) {
    let Some(heap) = lift(sim, |state| &mut state.heaps, |heap| heap.id, number) else {
        return;
    };
    // The plan has made sure that there is room.
    _ = items::change_count(sim, id, &heap.item, heap.count.into());
    let event = GearEventKind::PickedUp.at(heap.position);
    sim.raise(event.by(sim.key_of(id)).named(PickupKind::Item.name()));
}

fn pick_up_dropped(sim: &mut Kernel, id: ActorId, number: u64) {
    let Some(found) = lift(sim, |state| &mut state.dropped, |weapon| weapon.id, number) else {
        return;
    };
    let lain = LYING_SECONDS - sim.clock().until(found.until);
    let find = Find {
        weapon: found.weapon,
        ammo: found.ammo,
        reserve: 0,
    };
    if let Some(actor) = exchange_weapon(sim, id, Some(find)).and(sim.actors.get_mut(id)) {
        actor.resume_weapon(found.firing, lain);
    }
    let event = GearEventKind::PickedUp.at(found.position);
    sim.raise(event.by(sim.key_of(id)).named(PickupKind::Weapon.name()));
}

/// Puts a pickup's attachment on the weapon in hand. `None` means that there is none, or that the result is no valid weapon.
fn fit_attachment(sim: &mut Kernel, id: ActorId, pickup: &Pickup) -> Option<()> {
    let actor = sim.actors.get(id)?;
    let (slot, held) = actor.weapon_slot().zip(actor.weapon())?;
    let ammo = held.ammo();
    let reserve = actor.reserve(held);
    let mut weapon = WeaponDefinition::clone(&actor.definition().weapons.get(slot)?.1);
    weapon.fit(pickup.attachment.clone());
    let weapon = Checked::new(weapon).ok()?;
    // Rounds that a smaller magazine cannot hold go back to the reserve.
    let spare = ammo.saturating_sub(WeaponDefinition::fitted(&weapon).magazine_size);
    rearm(sim, id, |weapons| weapons[slot].1 = weapon)?.take_up(slot, ammo, reserve + spare);
    Some(())
}

fn rearm(
    sim: &mut Kernel,
    id: ActorId,
    change: impl FnOnce(&mut Vec<(Name, Checked<WeaponDefinition>)>),
) -> Option<&mut Actor> {
    let rested = sim.clock().after(TRADE_SECONDS);
    let actor = sim.actors.get_mut(id)?;
    actor.component_mut::<Gear>().rested = rested;
    let definition = rearmed(actor, change).ok()?;
    actor.put_down_work(id, &mut sim.events);
    actor.retune(definition);
    Some(actor)
}

/// An actor's tuning, with other weapons.
pub(crate) fn rearmed(
    actor: &Actor,
    change: impl FnOnce(&mut Vec<(Name, Checked<WeaponDefinition>)>),
) -> Result<Checked<ActorDefinition>, Invalid> {
    let mut definition = ActorDefinition::clone(actor.definition());
    change(&mut definition.weapons);
    definition.is_rearmed = true;
    Checked::new(definition)
}

/// Adds a loaded weapon to an actor's, however many it has, and has the actor draw it.
pub(crate) fn give_weapon(
    sim: &mut Kernel,
    key: &Key,
    weapon: Checked<WeaponDefinition>,
) -> Result<(), CommandError> {
    let (id, actor) = sim.directed(key, |_| true)?;
    let name = unused_name(actor, &weapon.id);
    let pouch = actor
        .base_attribute(weapon.reserve_attribute())
        .unwrap_or_default() as u32;
    let slot = actor.weapons().len();
    let definition = rearmed(actor, |weapons| weapons.push((name, weapon.clone())))?;
    if let Some(actor) = sim.actors.get_mut(id) {
        actor.put_down_work(id, &mut sim.events);
        actor.retune(definition);
        actor.take_up(slot, u32::MAX, pouch.max(weapon.starting_reserve));
    }
    report_weapons(sim, key, &weapon.id);
    Ok(())
}

/// Takes away an actor's last weapon of an id. Its rounds stay in the pouch.
pub(crate) fn take_weapon(sim: &mut Kernel, key: &Key, weapon: &Name) -> Result<(), CommandError> {
    let (id, actor) = sim.directed(key, |_| true)?;
    let mut weapons = actor.definition().weapons.iter();
    let slot = weapons
        .rposition(|(_, held)| held.id == *weapon)
        .ok_or(refusal::NO_WEAPON)?;
    let definition = rearmed(actor, |weapons| drop(weapons.remove(slot)))?;
    if let Some(actor) = sim.actors.get_mut(id) {
        if actor.weapon_slot() == Some(slot) {
            actor.put_down_work(id, &mut sim.events);
        }
        actor.retune(definition);
    }
    report_weapons(sim, key, weapon);
    Ok(())
}

pub(crate) fn report_weapons(sim: &mut Kernel, key: &Key, weapon: &Name) {
    let place = sim
        .find_actor(key)
        .map_or(Vec3::ZERO, |(_, actor)| actor.position());
    sim.raise(
        GearEventKind::WeaponsChanged
            .at(place)
            .by(key.clone())
            .named(weapon),
    );
}

pub(crate) fn drop_weapon(sim: &mut Kernel, id: ActorId) {
    exchange_weapon(sim, id, None);
}

/// Takes a weapon, drops the one in hand, or does both when there is no room for another. `None` means that nothing was exchanged.
fn exchange_weapon(sim: &mut Kernel, id: ActorId, find: Option<Find>) -> Option<()> {
    let actor = sim.actors.get(id)?;
    let weapons = &actor.definition().weapons;
    let most = actor.definition().tuning_or_default::<Gear>().max_weapons as usize;
    let emptied = actor
        .weapon_slot()
        .filter(|_| find.is_none() || weapons.len() >= most);
    let left = emptied.and_then(|slot| as_dropped(sim, actor, slot));
    let slot = emptied.unwrap_or(weapons.len());
    let weapon = find.as_ref().map(|find| &find.weapon);
    let entry = weapon.map(|weapon| (unused_name(actor, &weapon.id), weapon.clone()));
    let pouch = weapon
        .and_then(|weapon| actor.base_attribute(weapon.reserve_attribute()))
        .unwrap_or_default() as u32;
    let actor = rearm(sim, id, |weapons| {
        drop(weapons.splice(slot..slot + usize::from(emptied.is_some()), entry))
    })?;
    if let Some(find) = find {
        actor.take_up(slot, find.ammo, pouch.max(find.reserve));
    }
    if let Some(left) = left {
        lay_down(sim, id, left);
    }
    Some(())
}

/// A second weapon of a kind is `rifle_2`.
fn unused_name(actor: &Actor, id: &Name) -> Name {
    let weapons = &actor.definition().weapons;
    let mut name = id.clone();
    for number in 2.. {
        if weapons.iter().all(|(other, _)| *other != name) {
            break;
        }
        name = format!("{id}_{number}").into();
    }
    name
}

/// Where something that an actor drops comes to lie, and the floor there: a step ahead, or underfoot where something is in the way.
pub(crate) fn drop_place(sim: &Kernel, actor: &Actor) -> (Vec3, Option<Support>) {
    let knee = actor.position() + Vec3::Y * 0.5;
    let ahead = turn(Vec3::NEG_Z, actor.intent().look().x) * 0.8;
    let mask = sim.settings.movement_mask;
    let is_clear = sim
        .level
        .is_line_clear(knee, knee + ahead + ahead * 0.3, mask);
    let support = sim.floor_under(if is_clear { knee + ahead } else { knee }, 100.0);
    let position = (support.as_ref()).map_or(actor.position(), |floor| floor.pose.position);
    (position, support)
}

/// The weapon in hand, as it would lie.
fn as_dropped(sim: &Kernel, actor: &Actor, slot: usize) -> Option<DroppedWeapon> {
    let held = actor.weapon()?;
    let (position, support) = drop_place(sim, actor);
    Some(DroppedWeapon {
        id: 0,
        weapon: actor.definition().weapons[slot].1.clone(),
        ammo: held.ammo(),
        position,
        until: sim.clock().after(LYING_SECONDS),
        support,
        firing: held.firing_state(),
    })
}

fn lay_down(sim: &mut Kernel, id: ActorId, mut weapon: DroppedWeapon) {
    let event = GearEventKind::Dropped.at(weapon.position);
    sim.raise(event.by(sim.key_of(id)).named(&weapon.weapon.id));
    // A client waits for the server's, whose id it cannot know.
    if sim.is_client {
        return;
    }
    let state = sim.state_mut::<GearState>();
    state.shared.count = state.shared.count.wrapping_add(1);
    weapon.id = state.shared.count;
    push_bounded(&mut state.dropped, weapon);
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
        .filter(|(_, pickup)| !pickup.takes_press());
    for (key, mut pickup) in touched
        .map(|(key, pickup)| (key.clone(), pickup.clone()))
        .collect::<Vec<_>>()
    {
        let is_taken = match pickup.items() {
            Some((item, count)) => items::change_count(sim, id, item, count.into()).is_ok(),
            None => {
                pickup.amount *= sim.rules().supply_scale;
                give(sim.actors.get_mut(id)?, &pickup)
            }
        };
        if is_taken {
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
        PickupKind::Weapon | PickupKind::Attachment | PickupKind::Item => false,
        PickupKind::Charges => {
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
