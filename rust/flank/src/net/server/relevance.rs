//! Which actors and events one client is sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use flank_net::{ENTITIES, PeerId, Sample, Wanted};
use glam::Vec3;

use super::ServerOptions;
use super::controls::Record;
use super::roster::{Roster, Row, refresh};
use crate::net::told::Audience;
use crate::net::{Aspect, SEATS, pings};
use crate::{Actor, ActorId, Sim};

/// An enemy this near is always sent, since they can be bumped into.
const TOUCHING: f32 = 4.0;
/// A corner is looked around by this many metres, and by this many seconds of movement.
const PEEK: f32 = 1.2;
const FORESIGHT: f32 = 0.4;
/// An enemy is still sent for this many seconds after they could be seen or heard.
const LINGERING: f32 = 1.0;
/// How often in a second the lines to a hidden enemy are tested.
const LOOKS_PER_SECOND: u32 = 15;

/// The claim of the pings to a full packet: that of a player 400 m away.
const PING_PRIORITY: f32 = 0.01;

/// The tick that is being sent.
pub(super) struct Scene<'a> {
    pub sim: &'a Sim,
    pub roster: &'a Roster,
    pub options: &'a ServerOptions,
    pub tick: u64,
}

#[derive(Default)]
pub(super) struct Viewer {
    pub record: Record,
    /// Its actors, and where they are or last were.
    own: Vec<(u32, ActorId)>,
    places: Vec<Vec3>,
    team: Option<i32>,
    /// The numbers of the others that it is sent, in order.
    here: Vec<u32>,
    /// The places in the roster of those and its own, each with its priority.
    sent: Vec<(usize, f32)>,
    pings: Arc<Sample>,
    /// The tick in which each enemy could last be seen or heard.
    noticed: BTreeMap<u32, u64>,
}

/// Whether a viewer could see a target now, or after either has taken a few steps.
fn may_see(sim: &Sim, viewer: &Actor, target: &Actor) -> bool {
    let (eye, head) = (viewer.figure().eye(), target.figure().eye());
    let side = (head - eye).cross(Vec3::Y).normalize_or_zero() * PEEK;
    let (look, offset) = (viewer.look_direction(), viewer.intent().view_offset());
    let camera =
        look.cross(Vec3::Y).normalize_or_zero() * offset.x + Vec3::Y * offset.y - look * offset.z;
    // A point beyond a wall is one that nobody steps to, so it is brought back.
    let reach = |from: Vec3, by: Vec3| {
        let wall = sim.cast_ray(from, from + by, sim.settings().sight_mask);
        wall.map_or(from + by, |wall| from.lerp(wall.position, 0.9))
    };
    if sim.is_line_clear(eye, head) {
        return true;
    }
    let around = |actor: &Actor, from: Vec3, last: Vec3| {
        [
            side,
            -side,
            Vec3::Y * PEEK,
            actor.velocity() * FORESIGHT,
            last,
        ]
        .map(|by| reach(from, by))
    };
    let targets = around(target, head, (target.position() - head) * 0.8);
    around(viewer, eye, camera)
        .iter()
        .any(|from| targets.iter().any(|to| sim.is_line_clear(*from, *to)))
}

impl Viewer {
    /// From the nearest of its actors. A client that never had one is near everything.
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

    /// To a client that never had an actor, every player is an enemy.
    fn is_enemy(&self, row: &Row, sim: &Sim) -> bool {
        self.team.map_or(row.controller.is_some(), |team| {
            sim.settings().is_hostile(team, row.team)
        })
    }

    fn is_own(&self, number: Option<u32>) -> bool {
        self.own.iter().any(|(own, _)| Some(*own) == number)
    }

    fn is_here(&self, number: u32) -> bool {
        self.here.binary_search(&number).is_ok()
    }

    /// Whether an enemy is out of sight and hearing.
    fn is_hidden(&mut self, row: &Row, distance: f32, scene: &Scene) -> bool {
        let (sim, rate) = (scene.sim, scene.sim.settings().tick_rate.per_second());
        let is_revealed = self
            .team
            .zip(sim.actor_key(row.id))
            .is_some_and(|(team, key)| sim.is_revealed(key, team));
        if is_revealed || !self.is_enemy(row, sim) {
            return false;
        }
        let age = self
            .noticed
            .get(&row.number)
            .map_or(f32::MAX, |tick| (scene.tick - tick) as f32 / rate as f32);
        let looks = age > LINGERING / 2.0
            && (scene.tick + u64::from(row.number))
                .is_multiple_of((rate / LOOKS_PER_SECOND).max(1).into());
        let sees = |(_, id): &(u32, ActorId)| {
            sim.actor(*id)
                .zip(sim.actor(row.id))
                .is_some_and(|(viewer, target)| may_see(sim, viewer, target))
        };
        if (distance < TOUCHING && !self.own.is_empty()) || (looks && self.own.iter().any(sees)) {
            self.noticed.insert(row.number, scene.tick);
            return false;
        }
        age > LINGERING
    }

    fn listen(&mut self, scene: &Scene, news: impl Iterator<Item = Audience>) {
        let oldest = scene.tick - 2 * u64::from(scene.sim.settings().tick_rate.per_second());
        self.noticed.retain(|_, tick| *tick > oldest);
        for audience in news {
            if let Audience::Noise(Some(source), position, radius) = audience
                && !self.own.is_empty()
                && self.distance(position) <= radius
            {
                self.noticed.insert(source, scene.tick);
            }
        }
    }

    /// Works out which actors the client is sent.
    pub fn look(&mut self, peer: PeerId, scene: &Scene, news: impl Iterator<Item = Audience>) {
        let (rows, options) = (&scene.roster.rows, scene.options);
        self.own.clear();
        for row in rows
            .iter()
            .filter(|row| row.controller == Some(peer))
            .take(SEATS)
        {
            self.places.truncate(self.own.len());
            self.places.push(row.position);
            self.own.push((row.number, row.id));
            self.team = Some(row.team);
        }
        if options.hides_unseen {
            self.listen(scene, news);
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
            let (square, is_player) = (
                self.distance_squared(row.position),
                row.controller.is_some(),
            );
            if square > if is_player { players } else { actors } {
                continue;
            }
            if self.is_own(Some(row.number)) {
                self.sent.push((place, f32::INFINITY));
            } else if !options.hides_unseen || !self.is_hidden(row, square.sqrt(), scene) {
                self.here.push(row.number);
                self.sent.push((
                    place,
                    if is_player { 4.0 } else { 1.0 } / (square.sqrt() + 10.0),
                ));
            }
        }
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
                && !(scene.options.hides_unseen && self.is_enemy(row, scene.sim))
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
    pub fn list<'a>(&'a self, roster: &'a Roster, wanted: &mut Vec<Wanted<'a>>) {
        wanted.clear();
        wanted.extend((!self.pings.blob.is_empty()).then_some(Wanted {
            id: pings::ENTITY,
            sample: &self.pings,
            priority: PING_PRIORITY,
        }));
        wanted.extend(self.sent.iter().map(|&(place, priority)| {
            let row = &roster.rows[place];
            let (aspect, sample) = if priority.is_finite() {
                (Aspect::Likeness, &row.likeness)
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
    }

    pub fn hears(&self, audience: Audience, scene: &Scene) -> bool {
        match audience {
            Audience::All => true,
            Audience::Player(number) => self.is_own(Some(number)),
            Audience::Watchers(number, other) => {
                self.is_here(number) || self.is_own(Some(number)) || self.is_own(other)
            }
            Audience::Footstep(number, position) => {
                self.is_here(number) && self.distance(position) <= Audience::FOOTSTEPS
            }
            Audience::Noise(source, position, radius) => {
                source.is_none_or(|source| self.is_here(source))
                    && self.distance(position) <= radius
            }
            Audience::Near(position, other) => {
                self.is_own(other) || self.distance(position) <= scene.options.actor_range
            }
        }
    }
}
