//! What one client has seen or heard of late, and so may be sent.

use std::collections::BTreeMap;

use flank_net::{FactKey, PeerId};
use glam::Vec3;

use super::event_log::Clue;
use super::relevance::Scene;
use super::roster::Row;
use super::sight::{self, Lookout, Target};
use crate::net::{Onlooker, PlayerSeat, Viewpoint};
use crate::{Actor, ActorId};

/// An enemy this near is always sent, since they can be bumped into. A bullet this near is heard.
const TOUCHING: f32 = 4.0;
/// Something is still sent for this many seconds after it could be seen or heard.
const LINGERING: f32 = 1.0;
/// How often in a second the lines to something hidden are tested.
const LOOKS_PER_SECOND: u32 = 15;
/// How far from a body the death camera goes.
const DEATH_ORBIT: f32 = 4.0;
/// A lookout that goes further in one tick has been replaced or teleported.
const LEAP: f32 = 1.5;
/// One who leaves a team in a round sees only what it sees for this many seconds, so that a peek costs more than it gains.
const ONLOOKERS_WAIT: f32 = 20.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    /// By its number.
    Actor(u32),
    Item(FactKey),
}

#[derive(Default)]
pub(super) struct Senses {
    /// Whether nothing is hidden from it.
    pub sees_all: bool,
    /// Whether its camera flies where it likes.
    pub is_flying: bool,
    pub team: Option<i32>,
    /// The last tick in which it had a team of a match.
    seated: Option<u64>,
    pub lookouts: Vec<Lookout>,
    /// Kept for its memory.
    viewpoint: Viewpoint,
    /// The actors who are shown to it through walls.
    revealed: Vec<ActorId>,
    /// Whether the view has changed at a stroke, so that nothing can wait for its turn to be looked at.
    is_new_view: bool,
    /// The tick in which each could last be seen or heard.
    noticed: BTreeMap<Subject, u64>,
}

impl Senses {
    /// Finds the places that a client with these actors can look from.
    pub fn update(&mut self, peer: PeerId, own: &[(u32, ActorId)], scene: &Scene) {
        let (sim, options) = (scene.sim, scene.options);
        let actors = || own.iter().filter_map(|(_, id)| sim.actor(*id));
        let seat = sim
            .plugins
            .each(|it| it.seat)
            .find_map(|seat| seat(sim, peer));
        let team = actors().next_back().map(|actor| actor.definition().team);
        let is_out = !actors().any(Actor::is_alive);
        self.is_flying = match seat {
            Some(PlayerSeat::Inside {
                team: seat_team,
                is_contested,
            }) => {
                let wait = ONLOOKERS_WAIT * sim.settings().tick_rate.per_second() as f32;
                self.seated = seat_team.map(|_| scene.tick).or(self.seated);
                let was_seated = self
                    .seated
                    .is_some_and(|tick| ((scene.tick - tick) as f32) < wait);
                self.team = team.or(seat_team).or(self.team.filter(|_| was_seated));

                is_out && (!is_contested || (!was_seated && options.spectators_see_all))
            }
            _ => {
                self.team = team.or(self.team);
                seat.is_none() && self.team.is_none() && options.spectators_see_all
            }
        };
        let viewpoint = &mut self.viewpoint;
        viewpoint.own.clear();
        viewpoint.own.extend(own.iter().map(|(_, id)| id));
        viewpoint.cameras.clear();
        viewpoint.followed.clear();
        viewpoint.sees_all = !options.hides_unseen || self.is_flying;
        let is_inside = matches!(seat, Some(PlayerSeat::Inside { .. }));
        viewpoint.followed_team = self.team.filter(|_| is_out && is_inside);
        sim.plugins
            .each(|it| it.viewpoint)
            .for_each(|add| add(sim, viewpoint));
        self.sees_all = viewpoint.sees_all;

        self.revealed.clear();
        if !self.sees_all {
            let onlooker = Onlooker {
                team: self.team,
                own: &viewpoint.own,
            };
            sim.visit_revealed(onlooker, &mut |key| self.revealed.extend(sim.actor_id(key)));
            self.revealed.sort_unstable();
        }

        let mut lookouts = Vec::with_capacity(self.lookouts.len());
        let lookout = |actor| Lookout::of(actor, options.camera_orbit, options.max_camera_distance);
        for actor in actors() {
            lookouts.push(match actor.is_alive() {
                true => lookout(actor),
                false => Lookout::at(actor.position() + Vec3::Y, DEATH_ORBIT),
            });
        }
        lookouts.extend(viewpoint.cameras.iter().map(|eye| Lookout::at(*eye, 0.0)));
        let followed = viewpoint.followed.iter().filter_map(|id| sim.actor(*id));
        lookouts.extend(followed.map(lookout));
        let is_new = |new: &Lookout| {
            self.lookouts
                .iter()
                .all(|old| old.eye.distance(new.eye) > LEAP)
        };
        self.is_new_view = lookouts.iter().any(is_new) || scene.clues.contains(&Clue::Opening);
        self.lookouts = lookouts;

        let lingering = (LINGERING * sim.settings().tick_rate.per_second() as f32) as u64;
        self.noticed
            .retain(|_, tick| scene.tick - *tick <= lingering);
    }

    pub fn is_hostile(&self, team: i32, scene: &Scene) -> bool {
        self.team
            .is_none_or(|own| scene.sim.settings().is_hostile(own, team))
    }

    pub fn is_within(&self, point: Vec3, radius: f32) -> bool {
        self.lookouts
            .iter()
            .any(|lookout| lookout.eye.distance(point) <= radius)
    }

    /// Notices those who have given themselves away. `is_sent` says whether the client has an actor already.
    pub fn listen(&mut self, scene: &Scene, is_sent: impl Fn(u32) -> bool) {
        for clue in scene.clues {
            let source = match *clue {
                // An eye is above the feet that a noise is measured to.
                Clue::Noise {
                    source,
                    position,
                    radius,
                } if self.is_within(position, radius + 2.0) => source,
                Clue::Shot {
                    shooter,
                    from,
                    to,
                    victim,
                } if self.may_lose(shooter, scene)
                    && (victim.is_some_and(&is_sent) || self.notices_bullet(from, to, scene)) =>
                {
                    shooter
                }
                _ => continue,
            };
            self.noticed.insert(Subject::Actor(source), scene.tick);
        }
    }

    /// Whether something has not been noticed so lately that there is no need to look.
    fn is_stale(&self, subject: Subject, scene: &Scene) -> bool {
        let fresh = LINGERING / 3.0 * scene.sim.settings().tick_rate.per_second() as f32;
        self.noticed
            .get(&subject)
            .is_none_or(|tick| (scene.tick - tick) as f32 > fresh)
    }

    /// Whether an actor is an enemy who is hidden, or soon will be.
    fn may_lose(&self, number: u32, scene: &Scene) -> bool {
        let row = scene
            .roster
            .place(number)
            .map(|place| &scene.roster.rows[place]);
        row.is_some_and(|row| self.is_hostile(row.team, scene))
            && self.is_stale(Subject::Actor(number), scene)
    }

    fn notices_bullet(&self, from: Vec3, to: Vec3, scene: &Scene) -> bool {
        let direction = (to - from).normalize_or_zero();
        // Just short of what it hit.
        let length = (from.distance(to) - 0.1).max(0.0);
        self.lookouts.iter().any(|lookout| {
            let along = (lookout.eye - from).dot(direction).clamp(0.0, length);
            let points = [along, length * 0.5, length].map(|along| from + direction * along);
            points[0].distance(lookout.eye) < TOUCHING
                || points
                    .iter()
                    .any(|point| sight::sees_point(scene.sim, lookout, *point))
        })
    }

    pub fn may_see(&self, target: &Target, scene: &Scene) -> bool {
        let sees = |lookout| sight::may_see(scene.sim, lookout, target, scene.tick);
        self.lookouts.iter().any(sees)
    }

    /// Whether something was in sight of late. `looks` is asked in its turn, or at once if it `is_new` at its place.
    pub fn knows(
        &mut self,
        subject: Subject,
        is_new: bool,
        scene: &Scene,
        looks: impl FnOnce(&Self) -> bool,
    ) -> bool {
        let rate = scene.sim.settings().tick_rate.per_second();
        let turn = match subject {
            Subject::Actor(number) => number.into(),
            Subject::Item((_, id)) => id,
        };
        let is_turn = scene
            .tick
            .wrapping_add(turn)
            .is_multiple_of((rate / LOOKS_PER_SECOND).max(1).into());
        let is_due = is_new || self.is_new_view || is_turn;
        if is_due && self.is_stale(subject, scene) && looks(self) {
            self.noticed.insert(subject, scene.tick);
        }
        self.noticed.contains_key(&subject)
    }

    /// Whether the client is sent an actor.
    pub fn knows_actor(&mut self, row: &Row, scene: &Scene) -> bool {
        let sim = scene.sim;
        let subject = Subject::Actor(row.number);
        if self.sees_all || !self.is_hostile(row.team, scene) {
            return true;
        }
        let Some((key, actor)) = sim.actor_key(row.id).zip(sim.actor(row.id)) else {
            return false;
        };
        if self.revealed.binary_search(&row.id).is_ok()
            || self.is_within(actor.figure().eye(), TOUCHING)
        {
            self.noticed.insert(subject, scene.tick);
            return true;
        }
        // Having seen someone die says nothing of where they come back.
        if row.has_jumped {
            self.noticed.remove(&subject);
        }
        self.knows(subject, row.has_jumped, scene, |senses| {
            let mut telltales = sim
                .plugins
                .each(|it| it.telltale)
                .filter_map(|telltale| telltale(sim, key, actor));
            senses.may_see(&Target::of(actor), scene)
                || telltales.any(|target| senses.may_see(&target, scene))
        })
    }
}
