//! Messengers who are sent all over the level, and the invariant that a walker arrives or says why not.

use std::collections::BTreeMap;

use flank::kit::{Scenario, tuned};
use flank::prelude::*;
use flank::stealth::{Directive, Duty, Guard, GuardDefinition, StealthEvent};
use flank::{Actor, ActorDefinition, Command, Event, Key, Sim, Vec3};

use super::invariant::{Invariant, Verdict};
use super::rng::Rng;
use super::yard::{REACH, Yard};

/// Longer than a walker waits for a door or the lift, and then tries all that he can.
const STALL_SECONDS: u32 = 35;
/// One who stays this near to one place has stalled.
const STALL_METRES: f32 = 1.5;

/// Adds two guards who go only where they are sent.
pub fn hire(scene: &mut Scenario, yard: &Yard, rng: &mut Rng) {
    for radius in [0.35, rng.between(0.2, 0.6)] {
        let mut messenger = ActorDefinition::sentry();
        messenger.set::<Guard>(Some(tuned(|guard: &mut GuardDefinition| {
            guard.is_autonomous = false
        })));
        messenger
            .motor
            .iter_mut()
            .for_each(|motor| motor.radius = radius);
        scene.spawn(messenger, yard.spot(rng));
    }
}

/// Sends an idle messenger to any point at all: on the floor, in a maze, in a wall or in the air.
pub fn send_messenger(sim: &Sim, rng: &mut Rng) -> Option<Command> {
    let is_idle = |actor: &Actor| {
        let is_messenger = actor
            .definition()
            .tuning::<Guard>()
            .is_some_and(|guard| !guard.is_autonomous);
        is_messenger
            && actor
                .guard()
                .is_some_and(|guard| guard.duty() == Duty::Routine)
    };
    let (_, key, _) = sim.actors().find(|(.., actor)| is_idle(actor))?;
    let [x, z] = [(); 2].map(|()| rng.between(-REACH, REACH));
    let goal = Vec3::new(x, rng.pick(&[0.0, 0.0, 1.5, 3.0]), z);
    Some(Command::from(Directive::Send(
        key.clone(),
        Some(goal),
        rng.one_in(2),
    )))
}

/// For each guard who is on his way: where he was when he last got on, and the ticks since.
#[derive(Default)]
pub struct Progress(BTreeMap<Key, (Vec3, u32)>);

fn is_on_his_way(actor: &Actor) -> bool {
    let wants_to_walk = actor.guard().is_some_and(|guard| match guard.duty() {
        Duty::Sent => true,
        Duty::Routine | Duty::Return | Duty::Search => guard.path().next().is_some(),
        _ => false,
    });
    wants_to_walk
        && !actor.is_down()
        && !actor.is_helpless()
        && actor.master().is_none()
        && actor.custody() == flank::gear::Custody::Free
}

impl Progress {
    /// Call it after each tick, with its events.
    pub fn check(&mut self, sim: &Sim, events: &[Event]) -> Verdict {
        for event in events {
            if let Some(StealthEvent::WalkFailed(key, ..) | StealthEvent::Arrived(key, _)) =
                event.get::<StealthEvent>()
            {
                self.0.remove(key);
            }
        }
        let most = STALL_SECONDS * sim.settings().tick_rate.per_second();
        for (_, key, actor) in sim.actors() {
            if !is_on_his_way(actor) {
                self.0.remove(key);
                continue;
            }
            let (place, ticks) = self.0.entry(key.clone()).or_insert((actor.position(), 0));
            *ticks += 1;
            if place.distance(actor.position()) > STALL_METRES {
                (*place, *ticks) = (actor.position(), 0);
            }
            Invariant::Walkers.check(*ticks < most, || {
                format!("{key} has stood at {place} in silence")
            })?;
        }
        Ok(())
    }
}
