//! Internal to Flank: the kernel. Games use the `flank` crate.
//!
//! It has the level, actors, intents, damage, placed things and the tick, and it hashes, saves,
//! records, predicts and replicates them. Everything else joins it as a [`Plugin`], which has state of
//! its own, or as a [`Component`], which lives in an actor.

mod actor;
mod callbacks;
mod command;
mod component;
mod custom_event;
mod event;
mod fixture;
pub mod formats;
mod hook;
mod intent;
mod kernel;
mod names;
pub mod net;
mod payload;
mod plugin;
#[doc(hidden)]
pub mod registry;
pub mod replay;
mod settings;
mod system;

pub use actor::{Actor, ActorDefinition, ActorId, AttributeSet, Presence, Round};
pub use callbacks::{
    ActRequest, Authority, Callbacks, Handicap, LyingVisitor, Rules, Stage, TickStep,
};
pub use command::{Change, Command, CommandError};
pub use component::{Component, Guarding, Movement, MovementMode, Status, Tag, Turn, TurnWorld};
pub use custom_event::{AnyEvent, Audience, CustomEvent};
pub use event::{Cue, Event, Hit, Noise, NoiseKind, Shot, Step, Struck, Verdict, WeaponChange};
pub use fixture::{AnyFixture, CustomFixture, Fixture, Fixtures, Side, SpawnPoint};
pub use hook::{HookCall, PlayerId, Veto};
pub use intent::{Act, Delays, Intent};
pub use kernel::{
    Bullet, DryRun, ENTITIES, Frame, Kernel, MoverState, Pathfinding, PlacedActor, Prop,
    PropDefinition, RayHit, Respawner, RespawnerDefinition, SaveLabel, SearchBudget, Support,
    TraceHit, WIDEST_SWEEP, bounded,
};
pub use names::{attribute, genre, refusal};
pub use payload::Payload;
pub use plugin::{Plugin, Scratch, Stored};
pub use settings::{CustomSettings, Settings};
pub use system::{Context, System};
