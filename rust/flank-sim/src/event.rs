//! What a simulation reports.

use flank_combat::{AimPhase, Damage};
use flank_core::{Key, Name, Refusal};
use flank_world::{Stance, Zone};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ActorId, AnyEvent, CustomEvent};

/// Something that happened, in a tick or because of a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// An actor's action, by its name, changed nothing.
    Refused(ActorId, Name, Refusal),
    /// A hook refused an actor's ability, by its name, for a reason of the game's own.
    Vetoed(ActorId, Name, Name),
    /// An actor lost health, or its armor stopped a hit. The amount is what got through.
    Damaged(ActorId, Damage),
    /// An actor died of this damage.
    Died(ActorId, Damage),
    /// An actor began a new life.
    Respawned(ActorId),
    /// An actor used one of the game's own abilities.
    Activated(ActorId, Name),
    /// An actor's sights set off or arrived.
    AimChanged(ActorId, AimPhase),
    /// An actor began to change stance.
    StanceChanged(ActorId, Stance),
    /// An actor entered cover, moved to another anchor or left cover.
    CoverChanged(ActorId, Option<Key>),
    /// An actor's foot came down.
    Footstep(ActorId, Step),
    /// An actor jumped.
    Jumped(ActorId, Step),
    /// An actor came down from the air. The speed is that of the fall.
    Landed(ActorId, Step),
    /// An actor's weapon, by its name, did something other than fire.
    Weapon(ActorId, Name, WeaponChange),
    /// A round left a weapon.
    Fired(Shot),
    /// A bullet met an actor or the level. One that pierces hits again.
    Hit(Hit),
    /// A bullet of this shot stopped, or ran out of range, at this point.
    BulletEnded(Shot, Vec3),
    /// Something could be heard.
    Noise(Noise),
    /// A mover reached one of its ends.
    MoverArrived(Key),
    /// A prop was hit. The amount is what got through its armor.
    PropDamaged(Key, Damage),
    /// A prop broke under this damage.
    PropBroken(Key, Damage),
    /// A game's own rule has something to show.
    Cue(Cue),

    /// An actor went down under this damage, and can be revived.
    Downed(ActorId, Damage),
    /// An event of a plug-in's own. [`Event::get`] reads it.
    Plugin(AnyEvent),
    /// An event of a component of this actor. [`Event::get`] reads it.
    Component(ActorId, AnyEvent),
}

impl Event {
    /// What a plug-in or a component has raised, if it has this type.
    #[inline]
    pub fn get<T: CustomEvent>(&self) -> Option<&T> {
        self.custom()?.get()
    }

    /// What a plug-in or a component has raised, whatever its type.
    #[inline]
    pub fn custom(&self) -> Option<&AnyEvent> {
        if let Self::Plugin(event) | Self::Component(_, event) = self {
            Some(event)
        } else {
            None
        }
    }

    /// Visits each actor's id in it.
    pub(crate) fn for_each_actor(&mut self, mut visit: impl FnMut(&mut ActorId)) {
        match self {
            Self::Refused(id, ..)
            | Self::Vetoed(id, ..)
            | Self::Damaged(id, _)
            | Self::Died(id, _)
            | Self::Downed(id, _)
            | Self::Respawned(id)
            | Self::Activated(id, _)
            | Self::AimChanged(id, _)
            | Self::StanceChanged(id, _)
            | Self::CoverChanged(id, _)
            | Self::Footstep(id, _)
            | Self::Jumped(id, _)
            | Self::Landed(id, _)
            | Self::Component(id, _)
            | Self::Weapon(id, ..) => visit(id),
            Self::Fired(shot) | Self::BulletEnded(shot, _) => visit(&mut shot.shooter),
            Self::Hit(hit) => {
                visit(&mut hit.shot.shooter);
                if let Struck::Actor(id, _) = &mut hit.struck {
                    visit(id);
                }
            }
            Self::Noise(noise) => noise.source.iter_mut().for_each(visit),
            Self::MoverArrived(_)
            | Self::PropDamaged(..)
            | Self::PropBroken(..)
            | Self::Cue(_)
            | Self::Plugin(_) => {}
        }
    }
}

/// Something for the player to see or hear. It changes no state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cue {
    /// What it is.
    pub name: Name,
    /// Where it happens.
    pub position: Vec3,
    /// The key of the actor that it is about.
    pub actor: Option<Key>,
    /// A detail, such as a strength or a direction.
    pub value: Option<flank_core::Value>,
}

impl Cue {
    /// A cue that is about nobody, and has no detail.
    pub fn new(name: impl Into<Name>, position: Vec3) -> Self {
        Self {
            name: name.into(),
            position,
            actor: None,
            value: None,
        }
    }
}

/// What a weapon did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WeaponChange {
    /// A run of shots ended.
    FiringStopped,
    /// The trigger met an empty magazine.
    DryFired,
    /// A reload began.
    ReloadStarted,
    /// A reload moved its rounds.
    ReloadFinished,
    /// It is drawn and ready.
    Equipped,
}

/// One round, however many pellets it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// Who fired.
    pub shooter: ActorId,
    /// The name of the weapon.
    pub weapon: Name,
    /// How many rounds the weapon had fired before.
    pub number: u64,
    /// Whether the secondary mode fired it.
    pub secondary: bool,
    /// The shooter's eye.
    pub origin: Vec3,
    /// With recoil and spread.
    pub direction: Vec3,
}

/// What a bullet met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Struck {
    /// An actor, in this zone.
    Actor(ActorId, Zone),
    /// The body with this key, on a surface of this name.
    Body(Key, Name),
}

/// One impact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The round that the bullet came from.
    pub shot: Shot,
    /// What it met.
    pub struck: Struck,
    /// Where.
    pub position: Vec3,
    /// Of the surface, toward the bullet.
    pub normal: Vec3,
    /// What an actor or a prop took, or else what the bullet would do to a chest.
    pub damage: f32,
    /// Its push, in newton seconds.
    pub impulse: Vec3,
    /// Whether it killed an actor or broke a prop.
    pub lethal: bool,
    /// Whether it counts. Only a client has hits that are not final.
    pub verdict: Verdict,
}

/// How sure a [`Hit`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// It happened, and is reported this once.
    Final,
    /// The local player's shot hit on this screen. It has hurt nobody yet.
    Predicted,
    /// The server's hit, for a shot that was predicted and has been shown.
    Confirmed,
}

/// Feet meeting the floor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// Where.
    pub position: Vec3,
    /// What the floor is made of.
    pub surface: Name,
    /// In metres a second.
    pub speed: f32,
}

/// A sound that matters to the game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Noise {
    /// Where it was made.
    pub position: Vec3,
    /// How far it carries.
    pub radius: f32,
    /// The actor who made it.
    pub source: Option<ActorId>,
    /// What made it.
    pub kind: NoiseKind,
}

/// What a noise means to a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NoiseKind {
    /// Something thrown, broken or scripted. It makes him curious.
    Other,
    /// A step, a jump or a landing. Those of enemies add up.
    Footstep,
    /// A shot, from any side. It alerts him, and crowds panic.
    Shot,
}

impl Noise {
    /// One that is neither a step nor a shot.
    pub fn new(position: Vec3, radius: f32, source: Option<ActorId>) -> Self {
        Self {
            position,
            radius,
            source,
            kind: NoiseKind::Other,
        }
    }
}
