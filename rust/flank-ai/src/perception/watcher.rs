//! Perception as a component of an actor.

use easy_ext::ext;
use flank_core::{Clock, Invalid, Key};
use flank_sim::{Actor, Component, Kernel, Status, attribute, register};
use flank_world::{Pose, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{check_perception, mimic_perception};
use crate::{
    Awareness, ConditionQueries, Eyes, Perceiver, Perception, PerceptionDefinition, Stimulus,
};

/// The share of the range of sight that is left to one who is dazzled.
const DAZZLED: f32 = 0.12;
/// Other players are told of suspicion in this many steps.
const SUSPICION_STEPS: f32 = 64.0;

/// What other players are told of a watcher.
#[derive(Serialize, Deserialize)]
pub struct VisiblePerception {
    suspicion: u8,
    awareness: Awareness,
    target: Option<Key>,
    has_contact: bool,
}

impl Component for Perception {
    const NAME: &'static str = "perception";
    const IS_PASSIVE: bool = true;
    const OUTLIVES_TUNING: bool = true;

    type Tuning = PerceptionDefinition;
    type Visible = VisiblePerception;

    fn visible(&self) -> VisiblePerception {
        VisiblePerception {
            suspicion: (self.suspicion() * SUSPICION_STEPS).ceil() as u8,
            awareness: self.awareness(),
            target: self.target().cloned(),
            has_contact: self.has_contact(),
        }
    }

    fn mimic(&mut self, visible: VisiblePerception) {
        let suspicion = (f32::from(visible.suspicion) / SUSPICION_STEPS).min(1.0);
        *self = mimic_perception(
            suspicion,
            visible.awareness,
            visible.target,
            visible.has_contact,
        );
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_perception(self)
    }
}

register!(component Perception);

/// Where a watcher's eyes are in the space of its body, if not in its head. Each machine sets them for itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlacedEyes(pub Option<Pose>);

impl Component for PlacedEyes {
    const NAME: &'static str = "eyes";
    const IS_PASSIVE: bool = true;

    type Tuning = ();
    type Visible = ();

    fn respawn(&mut self) {}

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}

    fn validate(&self) -> Result<(), Invalid> {
        self.0.iter().try_for_each(Pose::validate)
    }
}

register!(component PlacedEyes);

/// An actor's senses.
#[ext(WatcherQueries)]
pub impl Actor {
    /// What it has noticed, if it has senses.
    #[inline]
    fn perception(&self) -> Option<&Perception> {
        self.component()
            .filter(|_| self.definition().has::<Perception>())
    }

    /// Where its eyes were placed, in the space of its body.
    #[inline]
    fn eye_pose(&self) -> Option<Pose> {
        self.component::<PlacedEyes>()?.0
    }

    /// Where its senses are, and where they face.
    #[inline]
    fn eyes(&self) -> (Vec3, Vec3) {
        let yaw = self.yaw();
        match self.eye_pose() {
            Some(pose) => (
                self.position() + turn(pose.position, yaw),
                turn(pose.rotation * Vec3::NEG_Z, yaw),
            ),
            None => (self.eye_position(), turn(Vec3::NEG_Z, yaw)),
        }
    }
}

/// What plug-ins do with an actor's senses.
#[ext(Watcher)]
pub impl Actor {
    /// Whether its senses do not work, or are not its own.
    #[inline]
    fn is_senseless(&self) -> bool {
        self.is_down()
            || self
                .status()
                .intersects(Status::HELPLESS | Status::CONTROLLED)
    }

    /// Its perception with the tuning of that, if it has senses.
    #[inline]
    fn perceiver(&mut self, clock: Clock) -> Option<Perceiver<'_>> {
        let (state, definition) = self.tuned_mut::<Perception>()?;
        Some(Perceiver {
            state,
            definition,
            clock,
        })
    }

    /// Gives its senses a stimulus, which cannot lift suspicion beyond `most`.
    fn notice(&mut self, stimulus: &Stimulus, most: f32, clock: Clock) {
        if !self.is_senseless()
            && let Some(mut perceiver) = self.perceiver(clock)
        {
            perceiver.notice(stimulus, most);
        }
    }

    /// Its eyes, and how well they see now.
    #[inline]
    fn senses(&self) -> Eyes {
        let (position, direction) = self.eyes();
        let clearness = if self.is_dazzled() { DAZZLED } else { 1.0 };
        let keenness = clearness * self.attribute(attribute::VISION).unwrap_or(1.0);
        Eyes {
            position,
            direction,
            keenness,
        }
    }
}

/// Whether an actor is a camera, a turret or the like.
pub fn is_machine(actor: &Actor) -> bool {
    let senses = actor.definition().tuning::<Perception>();
    senses.is_some_and(|senses| senses.is_electronic) || actor.definition().has::<Machine>()
}

/// Marks an actor as electronic, as a turret is: a pulse stops it, and gas and flashes do not.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Machine {}

impl Component for Machine {
    const NAME: &'static str = "machine";
    const IS_PASSIVE: bool = true;

    type Tuning = ();
    type Visible = ();

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}
}

register!(component Machine);

/// Whether someone is of a team that is hostile to another, and is neither a hostage nor an unarmed machine.
pub fn is_hostile_to(sim: &Kernel, team: i32, other: &Actor) -> bool {
    sim.settings.is_hostile(team, other.definition().team)
        && !other.status().contains(Status::NEUTRAL)
        && (!is_machine(other) || other.weapon().is_some())
}
