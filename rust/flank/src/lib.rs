//! Flank's simulation, which needs no engine.
//!
//! A [`Sim`] holds a level and its actors. [`Intent`]s drive the actors, [`Command`]s make every
//! other change, and [`Sim::step`] runs one tick and reports [`Event`]s. The same inputs give the
//! same [`Sim::state_hash`].
//!
//! The [`kit`] sets up a test in a few lines:
//!
//! ```
//! use flank::kit::Scenario;
//!
//! let mut scene = Scenario::new();
//! let shooter = scene.shooter([0.0, 0.0, 0.0]);
//! let target = scene.target([0.0, 0.0, -10.0]);
//! scene.wall([-2.0, 0.0, -5.0], [2.0, 3.0, -5.05], "wood");
//! scene.aim_at(shooter, [0.0, 1.1, -10.0]);
//! scene.intent(shooter).pull_trigger();
//! scene.run(1.0);
//! assert_eq!(scene.shots(shooter).count(), 11);
//! assert!(!scene[target].is_alive(), "a plank does not stop a rifle");
//! ```
//!
//! Lengths are metres and times are seconds. Y is up, forward is -Z, and an actor's position is at
//! its feet. Angles are degrees: a look is `(yaw, pitch)`, positive to the left and up.

mod actor;
pub mod breach;
mod command;
mod event;
pub mod gear;
mod hook;
mod intent;
pub mod kit;
pub mod modes;
mod names;
pub mod net;
pub mod paths;
pub mod replay;
pub mod rts;
mod settings;
mod sim;
pub mod stealth;
mod system;
pub mod tactics;
pub mod telemetry;

pub use actor::{Actor, ActorDefinition, ActorId, Presence};
pub use command::{Change, Command, CommandError};
pub use event::{Cue, Event, Hit, Noise, NoiseKind, Shot, Step, Struck, Verdict, WeaponChange};
pub use hook::HookCall;
pub use intent::Intent;
pub use names::{attribute, genre, refusal};
pub use settings::Settings;
pub use sim::{MoverState, PlacedActor, Prop, PropDefinition, RayHit, SaveLabel, Sim};
pub use system::{Context, Stage, Stored, System};

pub use flank_combat::table;
pub use flank_combat::{
    AimDefinition, AimPhase, Anchor, Attachment, AttachmentSlot, Category, CoverDefinition,
    CoverHeight, CoverSpot, Damage, FireMode, Lean, RecoilCurve, RecoilKey, SpreadDefinition,
    Trigger, Weapon, WeaponDefinition, WeaponPhase,
};
pub use flank_core::envelope::FileError;
pub use flank_core::files::write_file;
pub use flank_core::{
    AbilityDefinition, AttributeDefinition, Checked, EffectDefinition, EffectKind, Hook, Invalid,
    Key, Modifier, Name, Operation, Random, Refusal, Stacking, TickRate, Validate, Value,
};
pub use flank_net::lockstep;
pub use flank_stealth::{Act, Fixture};
pub use flank_world::{
    BodyDefinition, BodyEdit, Figure, Footsteps, Gait, HeightField, Hitbox, HitboxRig, HitboxShape,
    MotorDefinition, Mount, MoverDefinition, MoverMode, Part, Pose, RootMotion, Shape, Stance,
    Surface, Zone,
};
pub use glam::{Affine3A, Quat, Vec2, Vec3};

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
#[doc = include_str!("../../../docs/netcode.md")]
#[doc = include_str!("../../../docs/stealth.md")]
#[doc = include_str!("../../../docs/tactics.md")]
#[doc = include_str!("../../../docs/lockstep.md")]
#[doc = include_str!("../../../docs/gadgets.md")]
#[doc = include_str!("../../../docs/planning.md")]
#[doc = include_str!("../../../docs/matches.md")]
#[doc = include_str!("../../../docs/paths.md")]
struct Manual;
