//! Where an actor's eye, hitboxes and bulk are.

use flank_core::{Checked, Name};
use flank_world::{
    Figure, Hitbox, HitboxRig, Pillar, Ray, Zone, cast_hitboxes, cast_human, human_hitboxes,
};

use super::Actor;
use crate::Status;

/// At this speed a body has the pose of a moving one, in metres a second.
const FULL_PACE: f32 = 2.0;

impl Actor {
    /// Where its eye and hitboxes are after the latest tick.
    #[inline]
    pub fn figure(&self) -> Figure {
        if let Some(shown) = self.shown() {
            return shown;
        }
        let motor = &self.state.motor;
        let body = self.definition.body();
        let mut figure = Figure::default();
        (figure.feet, figure.yaw, figure.lean) =
            (motor.feet(), self.state.yaw, self.state.cover.offset());
        (figure.posture, figure.height, figure.eye_height) = (
            motor.posture(),
            body.height(motor.posture()),
            motor.eye_height(body),
        );
        (figure.pitch, figure.pace) = (
            self.state.look.y,
            (self.ground_speed() / FULL_PACE).min(1.0) * f32::from(self.state.mount.is_none()),
        );
        figure
    }

    /// Its figure from 0 to 1 tick ago, as a picture between ticks shows it.
    #[inline]
    #[doc(hidden)]
    pub fn figure_before(&self, ticks: f32) -> Figure {
        if let Some(shown) = self.shown_before(ticks) {
            return shown;
        }
        let now = self.figure();
        if ticks <= 0.0 {
            return now;
        }
        let mut before = now.lerp(&self.state.previous, ticks.min(1.0));
        // What is moved from outside is drawn where it is.
        if self.definition.motor.is_none() && self.state.mount.is_none() {
            (before.feet, before.yaw) = (now.feet, now.yaw);
        }
        before
    }

    /// [`Actor::figure_before`], for drawing. On a client this hides the jump of a correction.
    #[inline]
    #[doc(hidden)]
    pub fn figure_on_screen(&self, ticks: f32) -> Figure {
        let mut figure = self.figure_before(ticks);
        figure.feet += self.smoothing;
        figure
    }

    /// Its hitboxes in the space of a figure.
    pub fn hitboxes(&self, figure: &Figure) -> impl Iterator<Item = Hitbox> {
        let own = &self.definition.hitboxes;
        let standing = self.definition.body().standing_height;
        let rig = self
            .rig
            .as_ref()
            .filter(|_| self.posed.is_empty())
            .map(|(rig, _)| rig.place(figure));
        let human = (own.is_empty() && rig.is_none() && self.posed.is_empty())
            .then(|| human_hitboxes(figure));
        let own = own.iter().map(move |hitbox| figure.place(hitbox, standing));
        own.chain(rig.into_iter().flatten())
            .chain(self.posed.iter().copied())
            .chain(human.into_iter().flatten())
    }

    /// The distance, normal and zone of its first hitbox that a ray meets, in one of its figures.
    #[inline]
    pub(crate) fn cast(
        &self,
        ray: &Ray,
        reach: f32,
        figure: &Figure,
    ) -> Option<(f32, glam::Vec3, Zone)> {
        if self.definition.hitboxes.is_empty() && self.rig.is_none() && self.posed.is_empty() {
            return cast_human(ray, reach, figure);
        }
        cast_hitboxes(ray, reach, figure, self.hitboxes(figure))
    }

    /// Goes up at each teleport and respawn. Between two of those, it has moved without a jump.
    #[inline]
    #[doc(hidden)]
    pub fn stretch(&self) -> u32 {
        self.state.stretch
    }

    /// No hitbox reaches further from the feet of one of its figures.
    pub(crate) fn bounding_radius(&self, figure: &Figure) -> f32 {
        self.extent() + figure.lean.length()
    }

    /// No hitbox reaches further from its feet, leaning aside.
    pub(crate) fn extent(&self) -> f32 {
        let own = self
            .definition
            .hitboxes
            .iter()
            .chain(&self.posed)
            .map(|hitbox| hitbox.pose.position.length() + hitbox.size.length())
            .chain(self.rig.as_ref().map(|(_, extent)| *extent));
        // Lying down, a human is 2.3 times as long as it is high.
        own.reduce(f32::max).unwrap_or_else(|| {
            let body = self.definition.body();
            (body.standing_height * 1.1).max(body.height(2.0) * 2.3)
        })
    }

    /// The space in which it blocks other actors.
    #[inline(always)]
    #[doc(hidden)]
    pub fn pillar(&self) -> Pillar {
        let pillar = self.state.motor.pillar(self.definition.body());
        Pillar {
            radius: if self.is_obstacle() {
                pillar.radius
            } else {
                0.0
            },
            feet: self.bulk().unwrap_or(pillar.feet),
            ..pillar
        }
    }

    /// Whether other actors have to go round it.
    #[inline]
    pub(super) fn is_obstacle(&self) -> bool {
        let blocks = match &self.definition.motor {
            Some(motor) => motor.blocks_actors,
            None => self.definition.hitboxes.is_empty() || self.definition.rig.is_some(),
        };
        let out_of_the_way = Status::UNCONSCIOUS | Status::DOWNED | Status::PASSABLE;
        blocks
            && self.is_alive()
            && !self.status().intersects(out_of_the_way)
            && self.presence() == super::Presence::Here
    }

    pub(crate) fn lacks_rig(&self) -> bool {
        self.rig.is_none() && self.definition.rig.is_some()
    }

    pub(crate) fn link_rig(&mut self, rigs: &[(Name, Checked<HitboxRig>)]) {
        let found = rigs
            .iter()
            .find(|(name, _)| Some(name) == self.definition.rig.as_ref());
        // A blend of poses can reach a little further than any one of them.
        self.rig = found.map(|(_, rig)| (rig.clone(), rig.extent() + 0.5));
    }
}
