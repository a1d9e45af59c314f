//! Where an actor begins a life, and the timer that brings back the dead.

use flank_core::Key;
use flank_world::tuning::Sound;
use flank_world::{Pose, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Kernel;
use crate::{Change, Command, Component, register};

/// The room that a spawn needs from anyone who lives, in metres.
const ELBOW_ROOM: f32 = 1.0;
/// The places around a point that are tried. Each step turns by the golden angle, which spreads them evenly.
const PLACES: u8 = 24;
const GOLDEN_ANGLE: f32 = 137.5;

flank_world::tuning! {
    /// Tuning of a [`Respawner`].
    RespawnerDefinition {
        /// How long the actor stays dead. With 0 it stays so.
        seconds: f32 = 3.0, 0.0..=86_400.0;
        /// Where it can come back. With none, it does so where it lies.
        points: Vec<Pose> = Vec::new(), Sound;
    }
}

/// Brings an actor back some time after each death. A match has rules of its own for its players.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Respawner {
    /// The tick in which the actor was first found dead.
    dead_since: Option<u64>,
}

impl Component for Respawner {
    const NAME: &'static str = "respawner";
    const IS_PASSIVE: bool = true;
    type Tuning = RespawnerDefinition;
    type Visible = ();

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}
}

register!(component Respawner);

impl Kernel {
    /// How far a place is from the nearest living actor, other than the one who is to stand there.
    fn clearance(&self, place: Vec3, newcomer: Option<&Key>) -> f32 {
        let others = self
            .actors()
            .filter(|(_, key, actor)| actor.is_alive() && Some(*key) != newcomer);
        others
            .map(|(.., actor)| actor.position().distance(place))
            .fold(f32::MAX, f32::min)
    }

    /// A place at or near a point that nobody but the newcomer stands on.
    #[doc(hidden)]
    pub fn room_near(&mut self, point: Vec3, newcomer: Option<&Key>) -> Option<Vec3> {
        if self.clearance(point, newcomer) > ELBOW_ROOM {
            return Some(point);
        }
        (1..PLACES).map(f32::from).find_map(|step| {
            let feet = self
                .nearest_floor(point + turn(Vec3::X, step * GOLDEN_ANGLE) * (step.sqrt() * 1.1))?;
            let is_free = self.clearance(feet, newcomer) > ELBOW_ROOM
                && self
                    .cast_ray(point + Vec3::Y, feet + Vec3::Y, self.settings.movement_mask)
                    .is_none();
            is_free.then_some(feet)
        })
    }

    /// The one of some points that is furthest from the living, or a place beside it if it is taken.
    pub fn choose_spawn(&mut self, points: &[Pose]) -> Option<Pose> {
        let clearance = |point: &Pose| self.clearance(point.position, None);
        let best = *points
            .iter()
            .min_by(|a, b| clearance(b).total_cmp(&clearance(a)))?;
        let feet = self.room_near(best.position, None).unwrap_or(best.position);
        Some(Pose::at(feet).turned(best.yaw()))
    }

    pub(super) fn respawn_the_dead(&mut self) {
        for place in 0..self.actors.ids().len() {
            let (.., actor) = self.actors.at_mut(place);
            if !actor.is_alive() && actor.definition().has::<Respawner>() {
                self.respawn_if_due(place);
            }
        }
    }

    #[cold]
    fn respawn_if_due(&mut self, place: usize) {
        let clock = self.clock();
        let (id, key, actor) = self.actors.at_mut(place);
        let since = *actor
            .component_mut::<Respawner>()
            .dead_since
            .get_or_insert(clock.tick);
        let tuning = actor.definition().tuning_or_default::<Respawner>();
        if tuning.seconds == 0.0 || clock.since(since) < tuning.seconds {
            return;
        }
        let key = key.clone();
        let lies_at = actor.position();
        let has_motor = actor.definition().motor.is_some();
        let points = tuning.points.clone();
        let point = self.choose_spawn(&points);
        // None of these can fail: the actor is there, and the places are finite.
        if let Some((pose, actor)) = point.zip(self.actors.get_mut(id)) {
            let _ = actor.intent.set_look([pose.yaw(), 0.0]);
            if !has_motor {
                let _ = self.enact(Command::Actor(key.clone(), Change::Follow(pose)));
            }
        }
        let feet = match point {
            Some(pose) => pose.position,
            // Someone may stand on the body. An actor with no motor, such as a target, stays where it was put.
            None if has_motor => self.room_near(lies_at, Some(&key)).unwrap_or(lies_at),
            None => lies_at,
        };
        let _ = self.enact(Command::Actor(key, Change::Respawn(feet)));
    }
}
