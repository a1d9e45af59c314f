//! What lies under a crosshair.

use flank_world::{Ray, Zone, cast_hitboxes};
use glam::{Quat, Vec3};

use super::{Sim, can_trace};
use crate::actor::Round;
use crate::{ActorId, Event};

/// An actor that a ray met, with the distance, the normal and the zone.
pub(super) type Victim = (ActorId, f32, Vec3, Zone);

/// How far a crosshair reaches, and how near to the eye it can pull a shot, in metres.
const FARTHEST: f32 = 10_000.0;
const NEAREST: f32 = 0.75;

impl Sim {
    /// The first of some actors that a ray meets, as they were `delay` ticks ago.
    pub(super) fn first_actor(
        &self,
        among: impl Iterator<Item = ActorId>,
        ray: &Ray,
        mut reach: f32,
        delay: f32,
    ) -> Option<Victim> {
        let mut first = None;
        for (id, actor) in among.filter_map(|id| Some((id, self.actors.get(id)?))) {
            let figure = actor.figure_before(delay);
            let along = (figure.feet - ray.at(0.0))
                .dot(ray.direction())
                .clamp(0.0, reach);
            if ray.at(along).distance(figure.feet) > actor.extent() + figure.lean.length() {
                continue;
            }
            if let Some((distance, normal, zone)) =
                cast_hitboxes(ray, reach, &figure, actor.hitboxes(&figure))
            {
                (reach, first) = (distance, Some((id, distance, normal, zone)));
            }
        }
        first
    }

    fn distance_along(&self, ray: &Ray, viewer: ActorId, delay: f32) -> Option<f32> {
        let wall = self
            .level
            .cast(ray, FARTHEST, self.settings.bullet_mask)
            .map(|hit| hit.distance);
        let others = self
            .actors
            .iter()
            .filter(|(id, _, actor)| *id != viewer && actor.is_alive())
            .map(|(id, ..)| id);
        self.first_actor(others, ray, wall.unwrap_or(FARTHEST), delay)
            .map(|(_, distance, ..)| distance)
            .or(wall)
    }

    /// The first point of the level, or of a living actor other than `viewer`, along a camera's ray.
    pub fn point_under(&self, viewer: ActorId, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let ray = Ray::new(
            origin,
            direction
                .try_normalize()
                .filter(|_| can_trace(origin, origin))?,
        );
        self.distance_along(&ray, viewer, 0.0)
            .map(|distance| ray.at(distance))
    }

    /// Turns a shot from the eye toward what a camera elsewhere has in its middle.
    pub(super) fn converge(&mut self, round: &mut Round) {
        let Some((camera, view)) = round.camera else {
            return;
        };
        // What lies between the camera and the actor is behind the gun.
        let eye = round.shot.origin;
        let ray = Ray::new(camera + view * (eye - camera).dot(view).max(0.0), view);
        let distance = self
            .distance_along(&ray, round.shot.shooter, round.view_delay)
            .unwrap_or(FARTHEST);
        // A little inside the surface, so that rounding cannot make it a miss.
        let toward = (ray.at(distance.max(NEAREST) + 0.02) - eye).normalize_or(view);
        round.shot.direction =
            (Quat::from_rotation_arc(view, toward) * round.shot.direction).normalize();
        if let Some(Event::Fired(shot)) = self.events.get_mut(round.event) {
            shot.direction = round.shot.direction;
        }
    }
}
