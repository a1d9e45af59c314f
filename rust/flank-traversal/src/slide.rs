//! Sliding: a crouch out of a sprint.

use flank_world::{Gait, Stance};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::traversal::{Move, Mover};

/// A slope can make a slide this many times as fast as it began.
const FASTEST: f32 = 1.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slide {
    pub velocity: Vec2,
    /// Of the feet, a tick ago.
    height: f32,
}

impl Slide {
    pub fn begin(mover: &mut Mover) -> Option<Move> {
        let actor = &*mover.actor;
        let crouches = actor.intent().requested_stance() == Some(Stance::Crouched);
        if !crouches || actor.gait() != Gait::Sprint || !actor.is_on_floor() || !mover.is_trained()
        {
            return None;
        }
        let (direction, speed) = actor.velocity().xz().normalize_and_length();
        let is_fast = speed >= actor.definition().body().run_speed && speed > 0.0;
        (is_fast && mover.tuning.slide_speed > 0.0).then(|| {
            Move::Slide(Self {
                velocity: direction * mover.tuning.slide_speed.max(speed),
                height: actor.position().y,
            })
        })
    }

    /// Slows down, until it is no faster than a crouched run. A wall turns it, and a slope changes its speed.
    pub fn go_on(self, mover: &mut Mover) -> Move {
        let actor = &*mover.actor;
        let body = actor.definition().body();
        let (direction, speed) = actor.velocity().xz().normalize_and_length();
        let height = actor.position().y;
        let squared = speed * speed + 2.0 * body.gravity * (self.height - height);
        let speed = squared.max(0.0).sqrt() - mover.tuning.slide_friction * mover.dt();
        let is_over = speed <= body.speed(Stance::Crouched, Gait::Run)
            || actor.stance() != Stance::Crouched
            || !actor.is_on_floor();
        if is_over {
            return Move::Free;
        }
        Move::Slide(Self {
            velocity: direction * speed.min(mover.tuning.slide_speed * FASTEST),
            height,
        })
    }
}
