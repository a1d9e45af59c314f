//! Internal to Flank: the party, its orders and their verbs. Use the `flank` crate.

mod order;
mod party;
mod report;
mod resolve;
mod verb;

pub use order::{Errand, Order, OrderId, OrderKind, Phase};
pub use party::{Member, ORDERS, Party, PartyRules};
pub use report::{Report, refusal};
pub use resolve::{Resolution, resolve};
pub use verb::{Lure, SpecialistDefinition, Verb, VerbEffect};
