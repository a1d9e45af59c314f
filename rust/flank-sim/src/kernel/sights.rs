//! What lies under a crosshair.

use flank_world::{Ray, Zone, cast_hitboxes, sweep_ball};
use glam::{Quat, Vec3};

use super::{Kernel, can_trace};
use crate::actor::Round;
use crate::intent::Delays;
use crate::{Actor, ActorId, Event, Struck};

/// An actor that a ray met, with the distance, the normal and the zone.
pub(super) type Victim = (ActorId, f32, Vec3, Zone);

/// How far a crosshair reaches, and how near to the eye it can pull a shot, in metres.
const FARTHEST: f32 = 10_000.0;
const NEAREST: f32 = 0.75;
/// The largest radius of a ball that is swept, in metres.
pub const WIDEST_SWEEP: f32 = 5.0;
/// Nobody was further than this from where they are, in the time that can be rewound.
const REWOUND: f32 = 30.0;

/// Where a line met an actor or the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceHit {
    /// The point.
    pub position: Vec3,
    /// Of the surface or the hitbox, toward the line's start.
    pub normal: Vec3,
    /// What it met.
    pub struck: Struck,
}

impl Kernel {
    /// The first thing between two points that would stop a bullet now: the level, or a living actor other than `ignored`.
    pub fn trace_line(&self, from: Vec3, to: Vec3, ignored: Option<ActorId>) -> Option<TraceHit> {
        let direction = (to - from)
            .try_normalize()
            .filter(|_| can_trace(from, to))?;
        let ray = Ray::new(from, direction);
        let wall = self.cast_ray(from, to, self.settings.bullet_mask);
        let reach = from.distance(wall.as_ref().map_or(to, |wall| wall.position));
        let may_hit = |id, actor: &Actor| Some(id) != ignored && actor.is_alive();
        match self.first_actor(may_hit, &ray, reach, Delays::default()) {
            Some((id, distance, normal, zone)) => Some(TraceHit {
                position: ray.at(distance),
                normal,
                struck: Struck::Actor(id, zone),
            }),
            None => wall.map(|wall| TraceHit {
                position: wall.position,
                normal: wall.normal,
                struck: Struck::Body(wall.body, wall.surface),
            }),
        }
    }

    /// The first thing that a ball of some radius meets between two points: the level, or a living actor other than `viewer`.
    /// It meets actors where the viewer's player saw them, as a shot does. With a radius of 0 it is a ray.
    pub fn sweep_as_seen(
        &self,
        viewer: ActorId,
        [from, to]: [Vec3; 2],
        radius: f32,
    ) -> Option<TraceHit> {
        let delays = self.actor(viewer)?.intent().sighting().1;
        let is_sound = can_trace(from, to) && (0.0..=WIDEST_SWEEP).contains(&radius);
        let ray = Ray::new(from, (to - from).try_normalize().filter(|_| is_sound)?);
        let reach = from.distance(to).min(FARTHEST);
        let wall = sweep_ball(&self.level, &ray, reach, radius, self.settings.bullet_mask);
        let reach = wall.map_or(reach, |wall| wall.distance);
        let may_hit = |id, actor: &Actor| id != viewer && actor.is_alive();
        let actor = if radius == 0.0 {
            self.first_actor(may_hit, &ray, reach, delays)
        } else {
            let others = self.actors().filter(|(id, _, actor)| may_hit(*id, actor));
            others
                .filter_map(|(id, ..)| self.sweep_actor(id, &ray, reach, radius, delays))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (distance, normal, struck) = match actor {
            Some((id, distance, normal, zone)) => (distance, normal, Struck::Actor(id, zone)),
            None => {
                let wall = wall?;
                let key = self.level.key(wall.body)?.clone();
                let surface = self.level.surface(wall.body, wall.part);
                (wall.distance, wall.normal, Struck::Body(key, surface))
            }
        };
        Some(TraceHit {
            position: ray.at(distance) - normal * radius,
            normal,
            struck,
        })
    }

    /// Where a ball meets an actor, whose hitboxes are grown by its radius for that.
    fn sweep_actor(
        &self,
        id: ActorId,
        ray: &Ray,
        reach: f32,
        radius: f32,
        delays: Delays,
    ) -> Option<Victim> {
        let actor = self.actor(id)?;
        let is_near = |feet: Vec3, margin: f32| {
            let along = (feet - ray.at(0.0)).dot(ray.direction()).clamp(0.0, reach);
            ray.at(along).distance(feet) <= actor.extent() + radius + margin
        };
        let figure = is_near(actor.position(), REWOUND)
            .then(|| self.figure_as_seen(id, delays))?
            .filter(|figure| is_near(figure.feet, figure.lean.length()))?;
        let grown = actor.hitboxes(&figure).map(|mut hitbox| {
            hitbox.size += 2.0 * radius;
            hitbox
        });
        let (distance, normal, zone) = cast_hitboxes(ray, reach, &figure, grown)?;
        Some((id, distance, normal, zone))
    }

    /// The first actor that a ray meets, as a player with these delays saw them.
    #[doc(hidden)]
    pub fn first_actor(
        &self,
        may_hit: impl Fn(ActorId, &Actor) -> bool,
        ray: &Ray,
        mut reach: f32,
        delays: Delays,
    ) -> Option<Victim> {
        let past = (delays.others > 0.0)
            .then(|| self.first_past_actor(&may_hit, ray, reach, delays))
            .flatten();
        let mut first = past.flatten();
        if past.is_some() && !self.history.has_riders() {
            return first;
        }
        reach = first.map_or(reach, |(_, distance, ..)| distance);
        // A client predicts movers, and so sees what is fixed to them in the present.
        let is_present =
            |actor: &Actor| (past.is_none() || actor.mount().is_some()) && actor.is_target();
        let near = (delays.own == 0.0).then(|| self.scratch.spheres.near(&self.actors, ray, reach));
        for &id in near.flatten().as_deref().unwrap_or(self.actors.ids()) {
            let actor = self.actor(id);
            let Some(actor) = actor.filter(|actor| is_present(actor) && may_hit(id, actor)) else {
                continue;
            };
            let figure = actor.figure_before(delays.own);
            let along = (figure.feet - ray.at(0.0))
                .dot(ray.direction())
                .clamp(0.0, reach);
            if ray.at(along).distance(figure.feet) > actor.bounding_radius(&figure) {
                continue;
            }
            if let Some((distance, normal, zone)) = actor.cast(ray, reach, &figure) {
                (reach, first) = (distance, Some((id, distance, normal, zone)));
            }
        }
        first
    }

    /// How far a ray gets, and the actor that stops it if the level does not.
    fn sight(
        &self,
        ray: &Ray,
        reach: f32,
        viewer: ActorId,
        delays: Delays,
    ) -> Option<(f32, Option<(ActorId, Zone)>)> {
        let wall = self
            .level
            .cast(ray, reach, self.settings.bullet_mask)
            .map(|hit| hit.distance);
        let actor = self.first_actor(
            |id, actor| id != viewer && actor.is_alive(),
            ray,
            wall.unwrap_or(reach),
            delays,
        );
        actor
            .map(|(id, distance, _, zone)| (distance, Some((id, zone))))
            .or(wall.map(|wall| (wall, None)))
    }

    /// The actor, and the zone, that a line from `from` to `to` met `delay` ticks ago, unless the
    /// level stops it first. This is the trace of a shot, without piercing or damage.
    pub fn actor_in_line(
        &self,
        viewer: ActorId,
        from: Vec3,
        to: Vec3,
        delay: f32,
    ) -> Option<(ActorId, Zone)> {
        let ray = Ray::new(
            from,
            (to - from)
                .try_normalize()
                .filter(|_| can_trace(from, to))?,
        );
        self.sight(
            &ray,
            from.distance(to),
            viewer,
            Delays {
                others: delay,
                ..Delays::default()
            },
        )?
        .1
    }

    /// The actor that another has in its sights within `reach`, as its player saw them. With this, a
    /// hook's blow is compensated for lag as a shot is.
    pub fn actor_in_sights(&self, viewer: ActorId, reach: f32) -> Option<(ActorId, Zone)> {
        let actor = self
            .actor(viewer)
            .filter(|_| (0.0..=FARTHEST).contains(&reach))?;
        let (look, delays) = actor.intent().sighting();
        let ray = Ray::new(
            actor.figure_before(delays.own).eye(),
            crate::intent::direction(look + actor.recoil()),
        );
        self.sight(&ray, reach, viewer, delays)?.1
    }

    /// The first point of the level, or of a living actor other than `viewer`, along a camera's ray.
    #[doc(hidden)]
    pub fn point_under(&self, viewer: ActorId, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let ray = Ray::new(
            origin,
            direction
                .try_normalize()
                .filter(|_| can_trace(origin, origin))?,
        );
        self.sight(&ray, FARTHEST, viewer, Delays::default())
            .map(|(distance, _)| ray.at(distance))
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
            .sight(&ray, FARTHEST, round.shot.shooter, round.delays)
            .map_or(FARTHEST, |(distance, _)| distance);
        // A little inside the surface, so that rounding cannot make it a miss.
        let toward = (ray.at(distance.max(NEAREST) + 0.02) - eye).normalize_or(view);
        round.shot.direction =
            (Quat::from_rotation_arc(view, toward) * round.shot.direction).normalize();
        if let Some(Event::Fired(shot)) = self.events.get_mut(round.event) {
            shot.direction = round.shot.direction;
        }
    }
}
