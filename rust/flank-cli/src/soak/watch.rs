//! The invariants that compare one tick of a simulation with the one before.

use flank::prelude::*;
use flank::{Actor, ActorId, Event, Key, Name, Sim, Vec3};

use super::director::CROWD;
use super::invariant::{Invariant, Verdict};
use super::yard::{REACH, Yard};

/// No gait or blast carries an actor so far in a tick. Cover, takedowns and hiding places pull it less far.
const LEAP: f32 = 4.0;
/// How deep in a wall the middle of a body counts as inside it.
const SKIN: f32 = 0.03;

struct Before {
    id: ActorId,
    position: Vec3,
    health: f32,
    is_alive: bool,
    is_downed: bool,
    /// The weapon in hand, its magazine's size and its rounds.
    weapon: Option<(Name, u32, u32)>,
}

#[derive(Default)]
pub struct Watch(Vec<Before>);

impl Watch {
    /// Call it before each tick.
    pub fn note(&mut self, sim: &Sim) {
        self.0.clear();
        self.0.extend(sim.actors().map(|(id, _, actor)| Before {
            id,
            position: actor.position(),
            health: actor.health(),
            is_alive: actor.is_alive(),
            is_downed: actor.is_downed(),
            weapon: in_hand(actor),
        }));
    }

    /// Call it after the tick, with its events.
    pub fn check(&self, sim: &Sim, events: &[Event], yard: &Yard) -> Verdict {
        for (_, key, actor) in sim.actors() {
            if actor.hidden_in().is_none() {
                check_place(key, actor.position(), yard)?;
            }
        }
        let crowd = Key::from(CROWD);
        for person in sim.people(&crowd, 0.0) {
            check_place(&crowd, person.position, yard)?;
        }
        for before in &self.0 {
            let is_reborn = events.contains(&Event::Respawned(before.id));
            if let Some((key, actor)) = sim.actor_key(before.id).zip(sim.actor(before.id))
                && !is_reborn
            {
                before.compare(key, actor, events)?;
            }
        }
        Ok(())
    }
}

impl Before {
    fn compare(&self, key: &Key, actor: &Actor, events: &[Event]) -> Verdict {
        let from = self.position;
        let to = actor.position();
        Invariant::NoLeaps.check(from.distance(to) < LEAP, || {
            format!("{key} went from {from} to {to}")
        })?;

        let is_hurt = |event: &Event| matches!(event, Event::Damaged(id, _) | Event::Downed(id, _) | Event::Died(id, _) if *id == self.id);
        // One who is revived trades the health of the downed for that of the standing.
        let health = actor.health();
        let is_revived = self.is_downed && !actor.is_downed();
        Invariant::Health.check(
            health >= self.health || is_revived || (health >= 0.0 && events.iter().any(is_hurt)),
            || format!("{key} went from {} to {health}", self.health),
        )?;

        let is_shot =
            |event: &Event| matches!(event, Event::Fired(shot) if shot.shooter == self.id);
        let has_fired = events.iter().any(is_shot);
        Invariant::DeadAreStill.check(self.is_alive || !has_fired, || format!("{key} fired"))?;

        let (Some((name, size, rounds)), Some(now)) = (&self.weapon, in_hand(actor)) else {
            return Ok(());
        };
        let is_same = (name, *size) == (&now.0, now.1);
        let is_handled = |event: &Event| matches!(event, Event::Weapon(id, ..) if *id == self.id);
        let is_explained =
            !is_same || now.2 >= *rounds || has_fired || events.iter().any(is_handled);
        Invariant::Rounds.check(is_explained && now.2 <= now.1, || {
            format!(
                "the {name} of {key} went from {rounds} to {} of {}",
                now.2, now.1
            )
        })
    }
}

fn in_hand(actor: &Actor) -> Option<(Name, u32, u32)> {
    let weapon = actor.weapon()?;
    Some((
        weapon.name().clone(),
        weapon.definition().magazine_size,
        weapon.ammo(),
    ))
}

fn check_place(key: &Key, feet: Vec3, yard: &Yard) -> Verdict {
    let is_within =
        feet.x.abs() <= REACH && feet.z.abs() <= REACH && (-0.2..40.0).contains(&feet.y);
    Invariant::InBounds.check(is_within, || format!("{key} is at {feet}"))?;
    // Above a step, so that one who climbs it does not count.
    let shin = feet + Vec3::Y * 0.45;
    let has_it =
        |[from, to]: &&[Vec3; 2]| shin.cmpgt(*from + SKIN).all() && shin.cmplt(*to - SKIN).all();
    match yard.solids.iter().find(has_it) {
        Some([from, to]) => Invariant::OutOfWalls.broken(format!(
            "{key} is at {feet}, in the box from {from} to {to}"
        )),
        None => Ok(()),
    }
}
