//! Where the others are likely to be in a predicted tick, for bumping into them.

use flank_world::Pillar;
use glam::Vec3;

use super::prediction::Seat;
use super::replicas::{Replicas, Row};
use crate::actor::snapshot;
use crate::{Actor, Kernel};

/// The most seconds by which another's movement is foreseen.
const FORESIGHT: f32 = 0.25;
/// Within this many metres of a predicted actor, the others are foreseen to stop each other.
const CROWD_RADIUS: f32 = 5.0;
/// Within this many, one may be bumped into before the next correction.
const BUMP_RADIUS: f32 = 2.0;

/// Another's actor, moved on from its latest sample.
#[derive(Clone, Copy)]
pub(super) struct Bulk {
    /// The tick of that sample, and the one that it has been moved to.
    sampled: u64,
    tick: u64,
    pillar: Pillar,
    velocity: Vec3,
}

impl Bulk {
    fn of(row: &Row, actor: &Actor) -> Option<Self> {
        let (tick, sample) = row.track.back()?;
        Some(Self {
            sampled: *tick,
            tick: *tick,
            pillar: Pillar {
                feet: snapshot::figure(&sample.words).feet,
                ..actor.pillar()
            },
            velocity: snapshot::velocity(&sample.words).with_y(0.0),
        })
    }

    /// Moves it on by a tick, and slides it along whoever is in its way, as its motor will.
    fn step(&mut self, others: impl Iterator<Item = Pillar>, dt: f32) {
        let own = self.pillar;
        let mut feet = own.feet + self.velocity * dt;
        let is_level = |other: &Pillar| {
            other.feet.y < own.feet.y + own.height && own.feet.y < other.feet.y + other.height
        };
        for other in
            others.filter(|other| other.radius > 0.0 && own.radius > 0.0 && is_level(other))
        {
            let [before, after] = [own.feet, feet].map(|feet| (feet - other.feet).with_y(0.0));
            let depth = (own.radius + other.radius).min(before.length()) - after.length();
            feet += after.normalize_or_zero() * depth.max(0.0);
        }
        self.tick += 1;
        self.velocity = (feet - own.feet) / dt;
        self.pillar.feet = feet;
    }
}

fn pillars<'a>(sim: &'a Kernel, seats: &'a [Seat]) -> impl Iterator<Item = Pillar> + 'a {
    seats
        .iter()
        .filter_map(|seat| sim.actor(seat.id))
        .map(Actor::pillar)
}

fn is_near(sim: &Kernel, seats: &[Seat], feet: Vec3, radius: f32) -> bool {
    pillars(sim, seats).any(|own| own.radius > 0.0 && own.feet.distance(feet) < radius)
}

impl Replicas {
    /// Whether someone who blocks has just moved beside a predicted actor.
    pub fn may_bump(&self, sim: &Kernel, seats: &[Seat]) -> bool {
        self.rows.values().any(|row| {
            let Some(bulk) = row.bulk.filter(|bulk| bulk.pillar.radius > 0.0) else {
                return false;
            };
            let mut places = row
                .track
                .iter()
                .rev()
                .map(|(_, sample)| snapshot::figure(&sample.words).feet);
            places.next() != places.next() && is_near(sim, seats, bulk.pillar.feet, BUMP_RADIUS)
        })
    }

    /// Puts the bulk of each where the predicted actors are likely to meet it, in the tick after `tick`.
    pub fn foresee(&mut self, sim: &mut Kernel, tick: u64, seats: &[Seat]) {
        let dt = sim.settings().tick_rate.dt();
        let own_key = seats
            .first()
            .and_then(|seat| sim.actor_key(seat.id))
            .cloned();
        let mut crowd = Vec::new();
        for row in self.rows.values_mut() {
            let Some(fresh) = sim.actor(row.id).and_then(|actor| Bulk::of(row, actor)) else {
                row.bulk = None;
                continue;
            };
            // Actors move in key order, so those with a later key have yet to.
            let goal = tick + u64::from(sim.actor_key(row.id) < own_key.as_ref());
            let goal = goal.min(fresh.sampled + (FORESIGHT / dt) as u64);
            let known = row
                .bulk
                .take()
                .filter(|bulk| bulk.sampled == fresh.sampled && bulk.tick <= goal);
            if is_near(sim, seats, fresh.pillar.feet, CROWD_RADIUS) {
                crowd.push((known.unwrap_or(fresh), goal, row));
            } else if let Some(actor) = sim.actor_mut(row.id) {
                let seconds = goal.saturating_sub(fresh.sampled) as f32 * dt;
                actor.set_bulk(fresh.pillar.feet + fresh.velocity * seconds);
            }
        }
        while crowd.iter().any(|(bulk, goal, _)| bulk.tick < *goal) {
            for place in 0..crowd.len() {
                let (mut bulk, goal, _) = crowd[place];
                if bulk.tick < goal {
                    let others = crowd[..place].iter().chain(&crowd[place + 1..]);
                    bulk.step(
                        others
                            .map(|(other, ..)| other.pillar)
                            .chain(pillars(sim, seats)),
                        dt,
                    );
                    crowd[place].0 = bulk;
                }
            }
        }
        for (bulk, _, row) in crowd {
            row.bulk = Some(bulk);
            if let Some(actor) = sim.actor_mut(row.id) {
                actor.set_bulk(bulk.pillar.feet);
            }
        }
    }
}
