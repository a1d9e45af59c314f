//! Every change from outside that is not an intent.

use flank_combat::{Anchor, Damage};
use flank_core::{Checked, EffectDefinition, Invalid, Key, Name, Refusal};
use flank_world::{BodyDefinition, Mount, MoverDefinition, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ActorDefinition, Settings};

/// A change that [`Sim::apply`](crate::Sim::apply) makes at once. It is plain data, so it can be recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Replaces the settings.
    Configure(Checked<Settings>),
    /// Adds an actor with its feet at a pose, looking along the pose's -Z.
    Spawn(Key, Checked<ActorDefinition>, Pose),
    /// Removes an actor.
    Despawn(Key),
    /// Changes an actor.
    Actor(Key, Change),
    /// Adds, replaces or removes a body of the level.
    SetBody(Key, Option<BodyDefinition>),
    /// Moves a body.
    PlaceBody(Key, Pose),
    /// Adds, retunes or removes a mover.
    SetMover(Key, Option<Checked<MoverDefinition>>),
    /// Sends a mover to its far end, or with `false` back.
    SendMover(Key, bool),
    /// Adds, replaces or removes a cover anchor.
    SetAnchor(Key, Option<Anchor>),
    /// Makes a noise at a point, with a radius.
    MakeNoise(Vec3, f32),
}

/// A change to one actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Change {
    /// Replaces its tuning. Its state stays, as far as that still fits.
    Retune(Checked<ActorDefinition>),
    /// Hurts it, through its armor.
    Damage(Damage),
    /// Puts its feet at a point, at rest and out of cover.
    Teleport(Vec3),
    /// Starts a new life at a point, with initial attributes and full magazines.
    Respawn(Vec3),
    /// Adds to its velocity.
    Impulse(Vec3),
    /// Says where something else has moved an actor that has no motor.
    Follow(Pose),
    /// Fixes an actor that has no motor to a mover, or frees it.
    Mount(Option<Mount>),
    /// Sets an attribute, within its bounds.
    SetAttribute(Name, f32),
    /// Adds or removes a tag.
    SetTag(Name, bool),
    /// Applies an effect.
    ApplyEffect(Checked<EffectDefinition>),
    /// Ends every effect of this name.
    RemoveEffect(Name),
    /// Sets the rounds in a weapon's magazine, up to its size.
    SetAmmo(Name, u32),
}

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// A value is out of bounds.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// Nothing of this kind has this key or name.
    #[error("there is no {0} {1:?}")]
    Unknown(&'static str, String),
    /// Another actor has the key.
    #[error("there already is an actor {0:?}")]
    KeyTaken(Key),
    /// A rule of the game forbids it.
    #[error("refused: {0}")]
    Refused(Refusal),
}

impl CommandError {
    pub(crate) fn unknown(kind: &'static str, name: impl ToString) -> Self {
        Self::Unknown(kind, name.to_string())
    }
}

impl From<Refusal> for CommandError {
    fn from(reason: Refusal) -> Self {
        Self::Refused(reason)
    }
}
