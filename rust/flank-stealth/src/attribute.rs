//! The attributes that actors of the genre have.

use flank_core::{AttributeDefinition, Name};
use flank_sim::AttributeSet;
use flank_sim::attribute::NOISE;

/// The name of the genre: sneaking.
pub const STEALTH: Name = Name::fixed("stealth");

/// Stealth: scales how readily the actor is noticed.
pub const DETECTION: Name = Name::fixed("detection");
/// Stealth: how good its disguise is.
pub const DISGUISE: Name = Name::fixed("disguise");

fn attributes() -> Vec<AttributeDefinition> {
    vec![
        AttributeDefinition::new(DETECTION, 1.0, 100.0),
        AttributeDefinition::new(DISGUISE, 0.0, 1.0),
        AttributeDefinition::new(NOISE, 1.0, 100.0),
    ]
}

flank_sim::registry::inventory::submit!(AttributeSet {
    genre: STEALTH,
    attributes
});
