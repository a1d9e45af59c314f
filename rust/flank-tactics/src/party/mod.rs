//! The party, its orders, and the Showdown that fires several at once.

mod directives;
mod event;
mod execution;
mod jobs;
mod lures;
mod order;
mod plugin;
mod preview;
mod queries;
mod recording;
mod resolve;
mod state;
mod steering;
mod verb;

use flank_core::Key;
use flank_sim::Command;
use serde::{Deserialize, Serialize};

pub use event::TacticsEvent;
pub(crate) use jobs::lob;
pub use order::{Order, OrderId, OrderKind, Phase, QueuedOrder};
pub use preview::{Fall, Notice, Outcome, Preview, Trail};
pub use queries::PartyQueries;
pub use recording::Recording;
pub use resolve::Resolution;
pub use state::{Member, Party, PartyRules};
pub use verb::{Lure, Specialist, SpecialistDefinition, Verb, VerbEffect};

/// How far a preview and a recording of a Showdown go past its last order, and how far at most.
const AFTERMATH_SECONDS: f32 = 2.0;
const MOST_SECONDS: f32 = 30.0;

/// A change to the party from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Replaces the limits. Members and orders that are there stay.
    SetRules(PartyRules),
    /// Adds an actor to the party, for a hot-seat player.
    Join(Key, u32),
    /// Lets a member go, which fails no mission.
    Leave(Key),
    /// Puts a member of the player whose turn it is in focus.
    Focus(Key),
    /// Hands over to the next hot-seat player.
    PassTurn,
    /// Queues an order that runs as soon as it can. Its specialist walks into range.
    Queue(Order),
    /// Queues an order that waits for the trigger. Its specialist must be in range, or be sent there first.
    Plan(Order),
    /// Replaces what an order that has not begun waits for.
    SetDependencies(OrderId, Vec<OrderId>),
    /// Takes an order back.
    Cancel(OrderId),
    /// Opens a Showdown, or closes it and discards its plan. The caller slows time meanwhile.
    SetPlanning(bool),
    /// Closes a Showdown and carries out its plan.
    Trigger,
}

impl From<Directive> for Command {
    fn from(directive: Directive) -> Self {
        Self::for_plugin::<Party>(directive)
    }
}
