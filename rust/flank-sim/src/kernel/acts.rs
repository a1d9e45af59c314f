//! Hands each act to the plug-in that knows it, and finds what is in reach of an actor's hands.

use flank_core::{Key, Refusal};
use flank_world::{Body, MoverMode, Ray};
use glam::Vec3;

use super::Kernel;
use crate::{Act, ActRequest, Actor, ActorId, Authority, Event, refusal};

impl ActRequest {
    fn pressed(actor: ActorId, act: Act, authority: Authority) -> Self {
        Self {
            actor,
            act,
            target: None,
            is_ordered: false,
            authority,
        }
    }
}

impl Kernel {
    pub(super) fn carry_out_acts(&mut self, authority: Authority) {
        let mut acts = std::mem::take(&mut self.scratch.acts);
        for (id, act) in acts.drain(..) {
            let unknown = (authority == Authority::Server).then_some(Err(refusal::NO_COMPONENT));
            if let Some(Err(reason)) = self
                .offer_act(ActRequest::pressed(id, act, authority))
                .or(unknown)
            {
                self.events.push(Event::Refused(id, act.name(), reason));
            }
        }
        self.scratch.acts = acts;
    }

    fn offer_act(&mut self, request: ActRequest) -> Option<Result<(), Refusal>> {
        let mut outcome = None;
        self.call_each(
            |it| it.act,
            |sim, act| outcome = outcome.or_else(|| act(sim, request)),
        );
        outcome
    }

    /// Whether an act would be accepted now, and the key of the actor, container or door that it would be done to.
    pub fn check_act(&self, id: ActorId, act: Act) -> Result<Option<Key>, Refusal> {
        let request = ActRequest::pressed(id, act, Authority::Server);
        let mut checks = self.plugins.each(|it| it.check_act);
        checks
            .find_map(|check| check(self, request))
            .unwrap_or(Err(refusal::NO_COMPONENT))
    }

    /// For a plug-in: has an actor do an act at once, to a target if there is one.
    #[doc(hidden)]
    pub fn act_on_order(
        &mut self,
        actor: ActorId,
        act: Act,
        target: Option<ActorId>,
    ) -> Result<(), Refusal> {
        let request = ActRequest {
            target,
            is_ordered: true,
            ..ActRequest::pressed(actor, act, Authority::Server)
        };
        self.offer_act(request)
            .unwrap_or(Err(refusal::NO_COMPONENT))
    }

    /// Opens a door that is shut, and shuts one that is open.
    #[doc(hidden)]
    pub fn toggle_door(&mut self, key: &Key) {
        let movers = &mut self.movers.0;
        if let Some(door) = movers.id(key).and_then(|id| movers.get_mut(id)) {
            door.now.send(!door.now.is_outward());
        }
    }

    /// The nearest of the lowest rank, among the actors who are within reach and not behind a wall.
    #[doc(hidden)]
    pub fn nearest_actor(
        &self,
        actor: &Actor,
        reach: f32,
        rank: impl Fn(ActorId, &Actor) -> Option<u8>,
    ) -> Option<(ActorId, &Actor)> {
        let feet = actor.position();
        let eye = actor.figure().eye();
        let is_open = |other: &Actor| {
            other.is_hidden()
                || self.level.is_line_clear(
                    eye,
                    other.position() + Vec3::Y * (other.figure().height * 0.7),
                    self.settings.movement_mask,
                )
        };
        let near = self.actors.iter().filter(|(.., other)| {
            other.position().distance(feet) <= reach && other.presence() == crate::Presence::Here
        });
        let ranked = near.filter_map(|(id, _, other)| {
            Some((rank(id, other).filter(|_| is_open(other))?, id, other))
        });
        ranked
            .min_by_key(|(rank, _, other)| (*rank, other.position().distance(feet).to_bits()))
            .map(|(_, id, other)| (id, other))
    }

    /// Whether nothing stands between an actor and a point, but for the body that the point belongs to.
    #[doc(hidden)]
    pub fn can_touch(&self, actor: &Actor, point: Vec3, is_own: impl Fn(&Body) -> bool) -> bool {
        let eye = actor.figure().eye();
        let hit = self.level.cast(
            &Ray::new(eye, (point - eye).normalize_or(Vec3::Y)),
            eye.distance(point),
            self.settings.movement_mask,
        );
        hit.and_then(|hit| self.level.body(hit.body))
            .is_none_or(is_own)
    }

    /// The nearest door that an actor can reach and open.
    #[doc(hidden)]
    pub fn find_door(&self, actor: &Actor, reach: f32) -> Result<Key, Refusal> {
        let waist = actor.position() + Vec3::Y;
        let doors = self.level.mounted().filter_map(|(_, body)| {
            let key = &body.definition().mount.as_ref()?.mover;
            let door = self
                .movers
                .find(key)
                .filter(|mover| mover.definition.mode == MoverMode::Door)?;
            let min = body.bounds().min;
            let max = body.bounds().max;
            let nearest = waist.clamp(min, max);
            let middle = min.midpoint(max);
            let distance = nearest.distance(waist);
            let is_open =
                |point| self.can_touch(actor, point, |hit| hit.definition().mount.is_some());
            // Of a door that has slid into a wall, only the edge shows.
            let edge = nearest.move_towards(waist, 0.02);
            (distance <= reach && (is_open(middle) || is_open(edge))).then_some((
                distance.to_bits(),
                key,
                door,
            ))
        });
        let (_, key, door) = doors
            .min_by_key(|(distance, key, _)| (*distance, *key))
            .ok_or(refusal::NO_DOOR)?;
        if door.is_locked() {
            Err(refusal::LOCKED)
        } else {
            Ok(key.clone())
        }
    }
}
