//! Which actors and events one client is sent.

use std::collections::BTreeMap;

use flank_net::{ENTITIES, PeerId, Wanted};
use glam::Vec3;

use super::ServerOptions;
use super::controls::Record;
use super::roster::{Roster, Row};
use crate::net::told::Audience;
use crate::net::{Aspect, SEATS};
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

/// The claim of a ping to a full packet: that of a player 4 km away.
const PING_PRIORITY: f32 = 0.001;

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
    fn distance(&self, to: Vec3) -> f32 {
        match &self.places[..] {
            [only] => only.distance(to),
            places => places
                .iter()
                .map(|place| place.distance(to))
                .reduce(f32::min)
                .unwrap_or(0.0),
        }
    }

    fn is_own(&self, number: Option<u32>) -> bool {
        self.own.iter().any(|(own, _)| Some(*own) == number)
    }

    fn is_here(&self, number: u32) -> bool {
        self.here.binary_search(&number).is_ok()
    }

    /// Whether an enemy is out of sight and hearing. To a client that never had an actor, every player is one.
    fn is_hidden(&mut self, row: &Row, distance: f32, scene: &Scene) -> bool {
        let (sim, rate) = (scene.sim, scene.sim.settings().tick_rate.per_second());
        if !self.team.map_or(row.controller.is_some(), |team| {
            sim.settings().is_hostile(team, row.team)
        }) {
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

    /// Lists the entities that the client should have.
    pub fn look<'a>(
        &mut self,
        peer: PeerId,
        scene: &Scene<'a>,
        news: impl Iterator<Item = Audience>,
        wanted: &mut Vec<Wanted<'a>>,
    ) {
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
        self.here.clear();
        wanted.clear();
        for row in rows {
            let mut want = |aspect: Aspect, sample, priority| {
                wanted.push(Wanted {
                    id: aspect.of(row.number),
                    sample,
                    priority,
                })
            };
            let (distance, is_player) = (self.distance(row.position), row.controller.is_some());
            let is_near =
                distance <= options.actor_range || (is_player && distance <= options.player_range);
            if row.controller == Some(peer) && self.is_own(Some(row.number)) {
                want(Aspect::Own, &row.own, f32::INFINITY);
            } else if !(is_near || (is_player && distance <= options.ping_range))
                || (options.hides_unseen && self.is_hidden(row, distance, scene))
            {
                continue;
            } else if is_near {
                self.here.push(row.number);
                want(
                    Aspect::Likeness,
                    &row.likeness,
                    if is_player { 4.0 } else { 1.0 } / (distance + 10.0),
                );
            } else {
                want(Aspect::Ping, &row.ping, PING_PRIORITY);
            }
        }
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
