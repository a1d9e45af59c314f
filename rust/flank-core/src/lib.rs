//! Internal to Flank: what every genre shares. Games use the `flank` crate.

mod ability;
mod attribute;
mod audit;
mod catalog;
mod checked;
mod clock;
mod difference;
mod effect;
pub mod envelope;
pub mod files;
mod hook;
mod keyed;
pub mod limits;
mod name;
mod random;
mod stats;
pub mod teams;
pub mod threads;
mod time;
mod value;

pub use ability::{AbilityDefinition, Action, DerivedTags, Gate, Refusal, Repertoire, refusal};
pub use attribute::AttributeDefinition;
pub use catalog::Catalog;
pub use checked::Checked;
pub use clock::Clock;
pub use effect::{EffectDefinition, EffectKind, Modifier, Operation, Stacking};
pub use hook::{DueHook, Hook};
pub use keyed::Keyed;
pub use limits::{Invalid, Validate};
pub use name::{Key, Name};
pub use random::Random;
pub use stats::Stats;
pub use time::{TickRate, Timer};
pub use value::{Value, check_slots};
