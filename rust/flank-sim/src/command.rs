//! Every change from outside that is not an intent.

use flank_combat::{Anchor, Damage};
use flank_core::{Checked, EffectDefinition, Invalid, Key, Name, Refusal, Value};
use flank_world::{
    BodyDefinition, BodyEdit, Hitbox, HitboxRig, Mount, MoverDefinition, Pose, RootMotion,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ActorDefinition, Cue, Payload, PropDefinition, Settings};

/// A change that [`Kernel::apply`](crate::Kernel::apply) makes at once. It is plain data, so it can be recorded.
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
    /// Adds, replaces or removes a rig that actors name. Like geometry, it is level and not state.
    SetRig(Name, Option<Checked<HitboxRig>>),
    /// Makes the body with this key a prop, retunes it, or makes it a plain body again.
    SetProp(Key, Option<Checked<PropDefinition>>),
    /// Hurts a prop, through its armor.
    DamageProp(Key, Damage),
    /// Sets a prop's health, up to its maximum. This can mend a broken one.
    SetPropHealth(Key, f32),
    /// Raises a cue.
    Cue(Cue),
    /// For the plug-in of this name. [`Command::for_plugin`] and [`Command::for_system`] make one.
    System(Name, Payload),
    /// Adds or changes a fixture, or with `None` removes it.
    SetFixture(Key, Option<crate::Fixture>),
    /// Locks or unlocks a door.
    LockMover(Key, bool),

    /// Changes a little of a body: one part, or some of its heights.
    EditBody(Key, BodyEdit),
    /// Fixes a fixture, such as a panel or a pickup, to a mover, which then decides where it is, or with `None` frees it.
    MountFixture(Key, Option<Mount>),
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
    /// Starts a new life at a point, with initial attributes and full magazines. Hooks that are due
    /// are dropped: to run them first, see [`Kernel::take_hooks`](crate::Kernel::take_hooks).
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
    /// Applies an effect on behalf of the actor with this key, who is the source of its damage.
    ApplyEffectFrom(Checked<EffectDefinition>, Key),
    /// Ends every effect, and the duration of every ability.
    EndEffects,
    /// Ends every effect of this name.
    RemoveEffect(Name),
    /// Sets the rounds in a weapon's magazine, up to its size.
    SetAmmo(Name, u32),
    /// Sets a slot to a value of its type.
    SetSlot(Name, Value),
    /// Refuses the request for an ability, with a reason. It answers [`Hook::CanActivate`](crate::Hook::CanActivate), and with the name `use`
    /// [`Hook::CanUse`](crate::Hook::CanUse).
    Veto(Name, Name),
    /// Sets the x and z of its velocity for its next move, in place of the controls.
    Drive(Vec3),
    /// Drives it along a path, which faces this many degrees to the left of its look.
    PlayRootMotion(Checked<RootMotion>, f32),
    /// Replaces its hitboxes with these, in its own space, or with none ends that. They are neither saved nor hashed.
    PoseHitboxes(Vec<Hitbox>),
    /// Sets its velocity for its next move, in place of the controls and of gravity.
    Fly(Vec3),
    /// Ends the duration of an ability. Its cooldown goes on.
    EndAbility(Name),
    /// Keeps the trigger from firing in the next step of its weapons.
    HoldFire,
    /// Fires in that step as one pull of the trigger would, with the damage to actors scaled by this.
    Fire(f32),
    /// Sets a weapon's [gauge](flank_combat::Weapon::gauge), from 0 to 1.
    SetGauge(Name, f32),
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
    /// A system of this name was added before.
    #[error("there already is a system {0:?}")]
    SystemExists(&'static str),
    /// A rule of the game forbids it.
    #[error("refused: {0}")]
    Refused(Refusal),
}

impl CommandError {
    /// Says that nothing of a kind has a key or a name.
    pub fn unknown(kind: &'static str, name: impl ToString) -> Self {
        Self::Unknown(kind, name.to_string())
    }
}

impl From<Refusal> for CommandError {
    fn from(reason: Refusal) -> Self {
        Self::Refused(reason)
    }
}
