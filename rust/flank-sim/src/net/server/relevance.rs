//! Which actors and events one client is sent.

use std::sync::Arc;

use flank_core::Key;
use flank_net::{ENTITIES, PeerId, Sample, Wanted};
use glam::Vec3;

use super::ServerOptions;
use super::controls::Record;
use super::event_log::Clue;
use super::hiding::Senses;
use super::items::Items;
use super::roster::{Roster, Row, refresh};
use super::sight::Target;
use crate::net::events::Recipients;
use crate::net::{Aspect, SEATS, pings};
use crate::{ActorId, Kernel};

/// How far the burst of a gadget or a rocket reaches, for being seen.
const BURST_RADIUS: f32 = 2.0;

/// The claim of the pings to a full packet: that of a player 400 m away.
const PING_PRIORITY: f32 = 0.01;

/// The tick that is being sent.
pub(super) struct Scene<'a> {
    pub sim: &'a Kernel,
    pub roster: &'a Roster,
    pub options: &'a ServerOptions,
    pub clues: &'a [Clue],
    pub items: &'a [crate::net::Item],
    pub tick: u64,
}

#[derive(Default)]
pub(super) struct Viewer {
    pub record: Record,
    /// What went wrong as its packets were written.
    pub notices: Vec<super::Notice>,
    /// Its actors, and where they are or last were.
    own: Vec<(u32, ActorId)>,
    places: Vec<Vec3>,
    senses: Senses,
    pub items: Items,
    /// The numbers of the others that it is sent, in order.
    here: Vec<u32>,
    /// The places in the roster of those and its own, each with its priority.
    sent: Vec<(usize, f32)>,
    pings: Arc<Sample>,
}

/// Whether an actor is among a client's own or the others that it is sent.
fn has(own: &[(u32, ActorId)], here: &[u32], number: u32) -> bool {
    own.iter().any(|(own, _)| *own == number) || here.binary_search(&number).is_ok()
}

impl Viewer {
    /// From the nearest of its actors. A client that never had one, or that flies, is near everything.
    #[inline]
    fn distance_squared(&self, to: Vec3) -> f32 {
        match &self.places[..] {
            [only] => only.distance_squared(to),
            places => places
                .iter()
                .map(|place| place.distance_squared(to))
                .reduce(f32::min)
                .unwrap_or(0.0),
        }
    }

    fn distance(&self, to: Vec3) -> f32 {
        self.distance_squared(to).sqrt()
    }

    fn is_own(&self, number: Option<u32>) -> bool {
        self.own.iter().any(|(own, _)| Some(*own) == number)
    }

    fn is_here(&self, number: u32) -> bool {
        self.here.binary_search(&number).is_ok()
    }

    /// Works out which actors and items the client is sent.
    pub fn look(&mut self, peer: PeerId, scene: &Scene) {
        let rows = &scene.roster.rows;
        let options = scene.options;
        self.own.clear();
        for row in rows
            .iter()
            .filter(|row| row.controller == Some(peer))
            .take(SEATS)
        {
            self.places.truncate(self.own.len());
            self.places.push(row.position);
            self.own.push((row.number, row.id));
        }
        self.senses.update(peer, &self.own, scene);
        if self.senses.is_flying {
            self.places.clear();
        } else if self.senses.lookouts.len() > self.own.len() {
            self.places.truncate(self.own.len());
            self.places
                .extend(self.senses.lookouts.iter().map(|lookout| lookout.eye));
        }
        if !self.senses.sees_all {
            let is_sent = |number| has(&self.own, &self.here, number);
            self.senses.listen(scene, is_sent);
        }
        let before = self.here.len();
        self.here.clear();
        self.sent.clear();
        let [actors, players] = [
            options.actor_range,
            options.actor_range.max(options.player_range),
        ]
        .map(|range| range * range);
        for (place, row) in rows.iter().enumerate() {
            let square = self.distance_squared(row.position);
            let is_player = row.controller.is_some();
            if square > if is_player { players } else { actors } {
                continue;
            }
            if self.is_own(Some(row.number)) {
                self.sent.push((place, f32::INFINITY));
            } else if self.senses.knows_actor(row, scene) {
                self.here.push(row.number);
                self.sent.push((
                    place,
                    if is_player { 4.0 } else { 1.0 } / (square.sqrt() + 10.0),
                ));
            }
        }
        let has_actor = |key: &Key| {
            let number = scene
                .sim
                .actor_id(key)
                .and_then(|id| scene.roster.number(id));
            number.is_some_and(|number| has(&self.own, &self.here, number))
        };
        self.items.update(&mut self.senses, scene, has_actor);
        let period = scene.sim.settings().tick_rate.per_second() / pings::PER_SECOND;
        if self.here.len() < before || (scene.tick + u64::from(peer)).is_multiple_of(period.into())
        {
            self.list_pings(scene);
        }
    }

    fn list_pings(&mut self, scene: &Scene) {
        let is_far = |row: &&Row| {
            row.controller.is_some() && !self.is_here(row.number) && !self.is_own(Some(row.number))
        };
        let is_told = |row: &&Row| {
            self.distance(row.position) <= scene.options.ping_range
                && (self.senses.sees_all || !self.senses.is_hostile(row.team, scene))
        };
        let mut rows: Vec<_> = scene
            .roster
            .rows
            .iter()
            .filter(is_far)
            .filter(is_told)
            .collect();
        if rows.len() > pings::MOST {
            rows.sort_by(|a, b| {
                self.distance(a.position)
                    .total_cmp(&self.distance(b.position))
            });
            rows.truncate(pings::MOST);
            rows.sort_by_key(|row| row.number);
        }
        let mut bytes = Vec::new();
        rows.iter()
            .for_each(|row| pings::write(row.number, row.position, &mut bytes));
        refresh(&mut self.pings, Default::default(), &bytes);
    }

    /// Lists the entities that the client should have.
    pub fn list<'a>(&'a self, roster: &'a Roster) -> Vec<Wanted<'a>> {
        let mut wanted = Vec::with_capacity(self.sent.len() + 1);
        wanted.extend((!self.pings.blob.is_empty()).then_some(Wanted {
            id: pings::ENTITY,
            sample: &self.pings,
            priority: PING_PRIORITY,
        }));
        wanted.extend(self.sent.iter().map(|&(place, priority)| {
            let row = &roster.rows[place];
            let (aspect, sample) = if priority.is_finite() {
                (Aspect::Snapshot, &row.snapshot_sample)
            } else {
                (Aspect::Own, &row.own)
            };
            Wanted {
                id: aspect.of(row.number),
                sample,
                priority,
            }
        }));
        if wanted.len() > ENTITIES {
            wanted.sort_by(|a, b| b.priority.total_cmp(&a.priority));
            wanted.truncate(ENTITIES);
            wanted.sort_by_key(|wanted| wanted.id);
        }
        wanted
    }

    pub fn hears(&self, audience: Recipients, scene: &Scene) -> bool {
        match audience {
            Recipients::All => true,
            Recipients::Player(number) => self.is_own(Some(number)),
            Recipients::Watchers(number, other) => {
                has(&self.own, &self.here, number) || self.is_own(other)
            }
            Recipients::Nobody => false,
            Recipients::Witnesses {
                position,
                earshot,
                actor,
            } => {
                let is_noticed = || {
                    self.senses.sees_all
                        || self.senses.is_within(position, earshot)
                        || self.items.had_one_at(position)
                        || self
                            .senses
                            .may_see(&Target::ball(position, BURST_RADIUS), scene)
                };
                self.is_own(actor)
                    || (self.hears(Recipients::Near(position, None), scene) && is_noticed())
            }
            Recipients::Footstep(number, position) => {
                self.is_here(number) && self.distance(position) <= Recipients::FOOTSTEPS
            }
            Recipients::Noise(source, position, radius) => {
                !self.is_own(source)
                    && self.distance(position) <= radius
                    && (!self.places.is_empty() || self.senses.sees_all)
            }
            Recipients::Near(position, other) => {
                self.is_own(other) || self.distance(position) <= scene.options.actor_range
            }
        }
    }
}
