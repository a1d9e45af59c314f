//! Whether a capsule has room where it is, and how it gets out of a place with none.

use flank_core::TickRate;
use glam::Vec3;

use super::obstacle::Overlap;
use super::walls::Walls;
use super::{Contacts, Motion, Motor, MotorDefinition, Outcome, Stance, Surroundings};

/// How fast an actor that is inside another moves out, in metres a second.
const SEPARATION_SPEED: f32 = 4.0;

impl Motor {
    /// Whether the level leaves room for a stance where the actor is.
    pub fn has_room(
        &self,
        stance: Stance,
        definition: &MotorDefinition,
        around: &Surroundings,
        contacts: &mut Contacts,
    ) -> bool {
        stance.posture() >= self.posture().min(self.stance.posture())
            || Self { stance, ..*self }
                .overlap(definition, around, contacts)
                .is_none_or(|overlap| overlap.depth < 5e-3)
    }

    fn overlap(
        &self,
        definition: &MotorDefinition,
        around: &Surroundings,
        contacts: &mut Contacts,
    ) -> Option<Overlap> {
        let capsule = self.capsule(definition);
        contacts.gather(
            &Surroundings {
                crowd: None,
                ..*around
            },
            self.feet,
            &capsule,
            Vec3::ZERO,
        );
        contacts.deepest(&capsule)
    }

    /// Whether the level, as it has just moved, leaves the actor no room nearby.
    pub fn is_squeezed(
        &self,
        definition: &MotorDefinition,
        rate: TickRate,
        around: &Surroundings,
        contacts: &mut Contacts,
    ) -> bool {
        let mut trial = Self {
            velocity: Vec3::ZERO,
            ..*self
        };
        let (carry, _) = self.carry(around.level, rate.dt());
        let around = Surroundings {
            crowd: None,
            ..*around
        };
        trial.slide(
            Vec3::ZERO,
            carry,
            definition,
            &around,
            contacts,
            &mut Motion::default(),
        ) == Outcome::Stuck
            && !trial.escape(definition, &around, contacts, definition.radius)
    }

    /// Moves out of the other actors that it is inside of. Only the level stops that, so that a heap gives way from its edge.
    #[cold]
    pub(super) fn separate(
        &mut self,
        definition: &MotorDefinition,
        around: &Surroundings,
        contacts: &mut Contacts,
        dt: f32,
    ) {
        let push = contacts.crowding.clamp_length_max(SEPARATION_SPEED * dt);
        let around = Surroundings {
            crowd: None,
            ..*around
        };
        let mut trial = *self;
        let travel = Vec3::new(push.x, 0.0, push.y);
        if trial.slide(
            travel,
            Vec3::ZERO,
            definition,
            &around,
            contacts,
            &mut Motion::default(),
        ) != Outcome::Stuck
        {
            (self.feet, self.ground, self.eye_lag) = (trial.feet, trial.ground, trial.eye_lag);
        }
    }

    /// Pushes the capsule out of the level, by at most `limit`. Changes nothing if that fails.
    fn escape(
        &mut self,
        definition: &MotorDefinition,
        around: &Surroundings,
        contacts: &mut Contacts,
        limit: f32,
    ) -> bool {
        let mut trial = *self;
        let mut walls = Walls::default();
        for _ in 0..16 {
            let Some(overlap) = trial.overlap(definition, around, contacts) else {
                // A wall that shoves an actor along the floor does not lift it off.
                self.ground = self
                    .ground
                    .filter(|_| (trial.feet.y - self.feet.y).abs() < 1e-3);
                self.feet = trial.feet;
                return true;
            };
            trial.feet =
                self.feet + walls.push(trial.feet - self.feet, overlap.normal, overlap.depth);
            if trial.feet.distance(self.feet) > limit {
                break;
            }
        }
        false
    }

    /// Gets out of geometry that the actor was placed in, or that was placed on it.
    #[cold]
    pub(super) fn unstick(
        &mut self,
        definition: &MotorDefinition,
        around: &Surroundings,
        contacts: &mut Contacts,
    ) {
        if self.overlap(definition, around, contacts).is_none() {
            // The floor has gone on to where the actor cannot follow.
            self.ground = None;
            return;
        }
        // A shallow pinch stays as it is: the way out of that would lead through a wall.
        if self.escape(definition, around, contacts, definition.radius)
            || self
                .overlap(definition, around, contacts)
                .is_none_or(|overlap| overlap.depth < definition.radius)
            || self.escape(definition, around, contacts, 50.0)
        {
            return;
        }
        let raised = (1..=20).map(|step| Self {
            feet: self.feet + Vec3::Y * (step as f32 * 0.25),
            ground: None,
            ..*self
        });
        if let Some(free) = raised
            .into_iter()
            .find(|trial| trial.overlap(definition, around, contacts).is_none())
        {
            *self = free;
        }
    }
}
